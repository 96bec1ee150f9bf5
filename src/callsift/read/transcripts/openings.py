"""Which lines begin a turn. Each cell is judged by its own lines alone."""

# ruff: noqa: RUF001 (other scripts are meant)

import polars as pl

from callsift.read import events
from callsift.read.transcripts.labels import KIND

_GREETING = (
    r"(?i)^(?:(?:hi|hey|h[ae]llo|hola|bonjour|ciao|welcome|good|thanks?|yes|no|ok|okay|help|guten"
    r"|olá|buongiorno|merhaba|здравствуйте|привет|שלום|नमस्ते)\b|مرحب|سلام|السلام|[你您]好|こんにちは"
    r"|안녕)|[\p{Han}\p{Hiragana}\p{Katakana}]{7}"
)
_WORD = r"[^\s!?。，！？؟]*[^\s.!?。！？؟।]"
_VALUE = rf"^{_WORD}(?: {_WORD}){{0,2}}$"  # as in a form, not a sentence
_FORM, _KIND, _TEXT = pl.col("form"), pl.col("kind"), pl.col("text")
_STAMPED = pl.col("stamp").is_not_null()


def judged(lines: pl.DataFrame) -> pl.DataFrame:
    """Adds whether each line `opens` a turn, is an `event`, or is in the `header`."""

    def in_cell(flag: pl.Expr) -> pl.Expr:
        return flag.fill_null(False).sum().over("cell")

    def distinct(flag: pl.Expr) -> pl.Expr:
        return in_cell(flag & pl.col("is_new"))

    sure, name, word = (_KIND.eq_missing(kind) for kind in ("speaker", "name", "word"))
    colon, once, value = _FORM.eq_missing("colon"), pl.col("uses") == 1, pl.col("is_value")
    lines = lines.with_row_index("row").with_columns(
        event=pl.col("rest").str.contains(events.NOTICE),
        uses=pl.len().over("cell", "label"),
        is_new=pl.struct("cell", "label").is_first_distinct(),
        is_value=_TEXT.str.contains(_VALUE) & ~_TEXT.str.contains(_GREETING) & ~_STAMPED,
        # After a time, a lone label is a heading too.
        form=pl.when(_STAMPED, _FORM == "alone").then(pl.lit("heading")).otherwise(_FORM),
    )
    # `Rose Price:` is no field if it takes its turns like a speaker.
    is_regular = ~once & (4 * pl.col("uses") >= pl.len().over("cell", "form"))
    is_person = is_regular & pl.col("label").str.contains(r"^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+$")
    if lines.select((is_person & (_KIND == "field")).any()).item():
        is_person &= (_KIND == "field") & (distinct(sure) < 2)
        lines = lines.with_columns(
            kind=pl.when(is_person).then(pl.lit("name", KIND)).otherwise(_KIND)
        )
    lines = lines.with_columns(
        plain=in_cell(colon & sure & ~value & ~_STAMPED),
        stamps=in_cell(_STAMPED & ~pl.col("event")),
        sides=distinct(colon & sure),
        regulars=distinct(colon & (sure | ((name | word) & ~once))),
        parties=distinct(colon & (sure | name | (word & ~once))),
        is_first=pl.col("cell").is_first_distinct(),
    ).with_columns(has_times=pl.col("stamps") > pl.col("plain"))
    has_times = pl.col("has_times")
    by_name = (
        pl.when(pl.col("sides") > 1)
        .then(~once | "is_first")
        .otherwise(~(once & value & (pl.col("regulars") > 1)))
    )
    by_word = (pl.col("sides") < 2) & (~once | (pl.col("parties") < 2))
    by_colon = colon & (
        sure
        | pl.when(has_times & (in_cell(colon & _STAMPED) > 0))
        .then(_STAMPED & pl.col("label").is_not_null())
        .otherwise((name & by_name) | (word & by_word))
    )
    # The other forms count only where they are the cell's habit.
    could = (sure & ~((_FORM == "tight") & _TEXT.str.contains("^[0-9]{2}\\b"))) | (
        (name | (word & ~once)) & _FORM.is_in(["heading", "bracket"])
    )
    lines = lines.with_columns(by_colon=by_colon, could=(could & ~colon).fill_null(False))
    habit = pl.col("could").sum().over("cell", "form")
    by_habit = (
        pl.col("could")
        & (habit > in_cell(pl.col("by_colon") & sure & ~value))
        & ((sure & (_FORM != "alone")) | ((habit > 1) & (2 * habit > pl.col("stamps"))))
    )
    lines = lines.with_columns(by_habit=by_habit)
    # Under headings, `Tom: hello` is something that was said.
    has_habit = in_cell(pl.col("by_habit")) > in_cell(pl.col("by_colon"))
    mixed_in = sure & _FORM.is_in(["bracket", "tight"]) & pl.col("could") & ~pl.col("is_new")
    opens = (pl.col("by_colon") & (sure | ~has_habit)) | "by_habit" | mixed_in
    lines = lines.with_columns(opens=opens.fill_null(False) & ~pl.col("event"))
    return _with_header(lines.with_columns(timed=_STAMPED & has_times))


def _with_header(lines: pl.DataFrame) -> pl.DataFrame:
    """`Agent: Mira` is a field, not a turn, where it stands among other fields."""
    opens, is_field = pl.col("opens"), _KIND.eq_missing("field") & _FORM.eq_missing("colon")
    like_field = pl.col("is_value") & (_KIND.eq_missing("speaker") | (pl.col("uses") == 1))
    is_sentence = pl.col("label").is_null() & pl.col("rest").str.contains(r"\s\S+\s.*[.!?]$")
    leading = ~((opens & ~like_field) | pl.col("timed") & ~is_field).cum_max().over("cell")
    lines = lines.with_columns(leading=leading)
    among_fields = (is_field & "leading").any().over("cell", "paragraph") | "has_times"
    lines = lines.with_columns(opens=opens & ~(pl.col("leading") & among_fields))
    above = pl.col("leading") & ~opens.cum_max().over("cell") & ~is_sentence
    return lines.with_columns(header=above & (opens.any().over("cell") | is_field | "has_times"))
