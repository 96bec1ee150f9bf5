"""Placeholders, and the pieces that every rule is built from."""

from collections.abc import Callable

import polars as pl

PLACEHOLDER = r"\[(?:NAME|EMAIL|PHONE|ADDRESS|POSTCODE|CARD|NUMBER|USERNAME|SECRET)\]"

# A Unicode word boundary would put the regex engine on its slow path for all non-ASCII text.
EDGE = r"(?-u:\b)"
# The rules write these control characters into the text to hold a place, and remove them again.
MARKS = r"[\x01-\x08]"

TEXT = pl.col("text")


def edit(
    turns: pl.DataFrame, where: pl.Expr, change: Callable[[pl.DataFrame], pl.Series]
) -> pl.DataFrame:
    """Changes the text of some turns. Costly rules stay quick by never seeing the others."""
    rows = turns.select(where).to_series().arg_true()
    if rows.is_empty():
        return turns
    return turns.with_columns(text=turns["text"].clone().scatter(rows, change(turns[rows])))


def rejoin(pieces: pl.DataFrame, piece: pl.Expr) -> pl.Series:
    """The text of each `row`, from its pieces in order."""
    rows = pieces.select("row", text=piece).group_by("row", maintain_order=True)
    return rows.agg(TEXT.str.join())["text"]


def first_match(*rules: tuple[pl.Expr, str | None]) -> pl.Expr:
    """The value of the first rule that holds, or null."""
    result = pl.lit(None, pl.String)
    for condition, value in reversed(rules):
        result = pl.when(condition).then(pl.lit(value, pl.String)).otherwise(result)
    return result


def cut(turns: pl.DataFrame, pattern: str) -> pl.DataFrame:
    """A row for each `match` with the text `before` and `after` it, and one for each turn's end.

    The regex engine has no look-around, so rules that need it read these columns.
    """
    between = TEXT.str.replace_all(pattern, "\x01").str.split("\x01")
    pieces = (
        turns.select("asked", "text", before=between)
        .with_row_index("row")
        .explode("before", empty_as_null=False)
    )
    matches = turns["text"].str.extract_all(pattern).explode(empty_as_null=False)
    followed = pieces.select(pl.col("row") == pl.col("row").shift(-1)).to_series().arg_true()
    match = pl.repeat(None, pieces.height, dtype=pl.String, eager=True).scatter(followed, matches)
    return pieces.with_columns(match=match, after=pl.col("before").shift(-1))


def fill(pieces: pl.DataFrame, placeholders: Callable[[pl.DataFrame], pl.Series]) -> pl.Series:
    """Undoes `cut`, with a placeholder in the place of each match that is given one."""
    matched = pieces["match"].is_not_null().arg_true()
    matches = pieces[matched]
    values = placeholders(matches).fill_null(matches["match"])
    return rejoin(pieces, pl.col("before") + pieces["match"].fill_null("").scatter(matched, values))
