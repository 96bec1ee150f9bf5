"""Names, user names and secret words: found once, then masked throughout their conversation."""

# ruff: noqa: RUF001 (people type curly apostrophes)

import polars as pl

from callsift.privacy import cues
from callsift.privacy.lexicon import COMMON, FREQUENT, PARTICLES, WORDLIKE
from callsift.privacy.marks import EDGE, MARKS, TEXT, edit, rejoin
from callsift.privacy.spotting import OPENS, TITLE, kinds

# Scripts written without spaces are left out, or a name would take its whole sentence with it.
_LETTER = r"0-9_\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{M}"
WORD = rf"(?:[OoD]['’])?[{_LETTER}]+"
FOUND_SCHEMA = pl.Schema({"conversation": pl.UInt32(), "key": pl.String(), "kind": pl.String()})

_WORD, _KEY, _GAP, _KIND = pl.col("word"), pl.col("key"), pl.col("gap"), pl.col("kind")


def mask_names(turns: pl.DataFrame, known: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    """`known` holds words to mask in each conversation besides those that the cues find."""
    rows = _worth_a_look(turns, ordinary)
    cued = turns[rows]
    words = _words(cued.with_columns(text=cues.marked(cued)))
    words = words.with_columns(kind=kinds(words, ordinary))
    turns = turns.with_columns(text=turns["text"].clone().scatter(rows, _write(words)))
    found = words.filter(_KIND.is_not_null()).select(FOUND_SCHEMA.names())
    found = pl.concat([known, found]).filter(_KEY.str.len_chars() > 1, ~_KEY.is_in(PARTICLES))
    return _spread(turns, found.unique(["conversation", "key"], keep="first"), ordinary)


def _worth_a_look(turns: pl.DataFrame, ordinary: list[str]) -> pl.Series:
    """Rows with a frequent name, an answer, a firm cue, or a loose cue before an unusual word."""
    lower = turns["text"].str.to_lowercase()
    phrases = lower.str.extract_all(rf"(?:{cues.LOOSE_CUE})+[^\s.,!?'’]+")
    phrases_by_row = phrases.to_frame().with_row_index("row").explode("text", empty_as_null=False)
    cued = phrases_by_row.filter(~TEXT.str.split(" ").list.last().is_in(ordinary))["row"]
    others = turns.select(
        cues.WANTS_WORDS
        | TEXT.str.contains(cues.BARE_NAME)
        | lower.str.contains(f"{cues.FIRM_CUE}|{EDGE}(?:{'|'.join(FREQUENT)}){EDGE}")
    )
    return pl.concat([cued, others.to_series().arg_true()]).unique().sort()


def _words(turns: pl.DataFrame) -> pl.DataFrame:
    """A row for each word with the `gap` after it. Each turn starts with an empty word."""
    pieces = ("\x08" + TEXT).str.extract_all(rf"(?:\x08|{WORD})[^{_LETTER}]*")
    words = turns.select("conversation", "asked", piece=pieces).with_row_index("row")
    words = words.explode("piece", empty_as_null=False)
    words = words.with_columns(gap=pl.col("piece").str.replace(f"^{WORD}", ""))
    words = words.with_columns(word=pl.col("piece").str.strip_suffix(_GAP))
    return words.with_columns(key=_WORD.str.to_lowercase())


def _write(words: pl.DataFrame) -> pl.Series:
    """The text again, with one placeholder for each run of masked words."""
    run_goes_on = (_KIND.eq(_KIND.shift(-1))) & _GAP.str.contains(rf"^(?:[ -]|{MARKS})+$|^\.$")
    piece = pl.when(run_goes_on).then(pl.lit("")).otherwise(pl.coalesce(_KIND, _WORD) + _GAP)
    return rejoin(words, piece).str.replace_all(MARKS, "")


def _spread(turns: pl.DataFrame, found: pl.DataFrame, ordinary: list[str]) -> pl.DataFrame:
    pairs = (
        turns.select("conversation", "text").with_row_index("row").join(found, on="conversation")
    )
    rows = pairs.filter(TEXT.str.to_lowercase().str.contains(_KEY, literal=True))["row"]

    def write(turns: pl.DataFrame) -> pl.Series:
        words = _words(turns).join(
            found, on=["conversation", "key"], how="left", maintain_order="left"
        )
        # Mr Bill's bill stays a bill, and May's "May I" stays a question.
        as_name = (
            pl.when(_KEY.is_in(COMMON))
            .then(TITLE & ~OPENS)
            .otherwise(TITLE | ~_KEY.is_in(ordinary + WORDLIKE) | (_KEY.shift(-1) == ""))
        )
        return _write(words.with_columns(kind=pl.when(as_name).then(_KIND)))

    return edit(turns, pl.int_range(pl.len(), dtype=pl.UInt32).is_in(rows.implode()), write)
