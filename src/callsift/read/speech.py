"""From entries to turns: what one speaker said to the other, as plain text."""

from collections.abc import Callable
from functools import cache

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read import events, markup, transcripts
from callsift.read.emails import own_words
from callsift.read.runs import Rows
from callsift.read.table import Table, edited, trimmed
from callsift.read.times import EPOCH_FROM

MAX_TURN_CHARACTERS = 1_000_000
_EMPTY = "turns with no text"


def labelling(rows: Rows, name: str | None, options: ReadOptions) -> Callable[[], bool]:
    """Tells, if it is needed, whether nearly all cells of the column name their speaker."""

    def is_labelled() -> bool:
        sample = trimmed(markup.without_tags(trimmed(rows.spread(name or ""))))
        return transcripts.are_labelled(sample, options)

    return cache(is_labelled)


def speech(
    table: Table,
    entries: pl.DataFrame,
    options: ReadOptions,
    is_labelled: Callable[[], bool] = bool,
) -> pl.DataFrame:
    """The entries that are turns; the others are counted. `table` has the same rows.

    The columns are conversation, speaker, name, text, start, end and skip. Canonical text is
    taken as it stands, so that reading it twice changes nothing.
    """
    text = trimmed(entries["text"])
    if table.format == "canonical":
        has_return = text.str.contains("\r", literal=True)
        text = edited(text, has_return, lambda odd: odd.str.replace_all("\r\n?", "\n"))
    else:
        entries = entries.with_columns(text=trimmed(markup.without_tags(text)))
        table, entries = _with_chats_split(table, entries, options, is_labelled)
        entries = entries.with_columns(skip=_why_skipped(entries))
        text = entries["text"].set(entries["skip"].is_not_null(), None)
        text = trimmed(markup.decoded(own_words(table, text)))
    bracketed = (text.str.starts_with("[") | text.str.starts_with("{")).arg_true()
    is_json = text[bracketed].str.json_path_match("$").is_not_null()
    text = text.scatter(bracketed.filter(is_json), None)
    why = entries["skip"].set(entries["skip"].is_null() & text.is_null(), _EMPTY)
    for what in why.drop_nulls().unique().sort():
        table.skip(why == what, what)
    too_long = text.str.len_chars() > MAX_TURN_CHARACTERS
    if too_long.any():
        limit = f"{MAX_TURN_CHARACTERS:,} characters"
        raise table.error(too_long, f"a turn is longer than {limit}. Split or remove it.")
    return entries.with_columns(text=text).filter(why.is_null()).drop("skip")


def _why_skipped(entries: pl.DataFrame) -> pl.Series:
    speakers = entries["speaker"].drop_nulls().unique()
    private = speakers.filter(speakers.str.contains(events.PRIVATE_SPEAKER))
    system = speakers.filter(speakers.str.contains(r"(?i)^(?:system|info|event)(?:.?message)?$"))
    speaker, text = pl.col("speaker"), pl.col("text")
    nameless = speaker.is_null() & pl.col("name").is_null()
    if entries.select(nameless.any()).item():  # it stands out only among turns that have a name
        nameless &= ~nameless.all().over("conversation")
    unsigned = speaker.is_in(system.implode()) | nameless
    is_event = text.str.contains(events.ASIDE) | pl.when(unsigned).then(text).str.contains(
        events.NOTICE
    )
    why = pl.when(speaker.is_in(private.implode())).then(pl.lit(events.PRIVATE))
    return entries.select(
        pl.coalesce("skip", why.when(is_event).then(pl.lit(events.EVENT)))
    ).to_series()


def _with_chats_split(
    table: Table, entries: pl.DataFrame, options: ReadOptions, is_labelled: Callable[[], bool]
) -> tuple[Table, pl.DataFrame]:
    """A ticket's comment can hold a whole chat, and then it counts even if it is private."""
    if table.format == "transcript-cells":
        return table, entries
    is_chat = transcripts.is_timed_chat(entries["text"])
    if not table.any(entries["speaker"].count()) and is_labelled():
        is_chat |= entries["text"].is_not_null() & entries["skip"].is_null()
    if not table.any(is_chat):
        return table, entries
    table.note_rows(is_chat, "entries split at the speakers named in their text")
    rows = is_chat.arg_true()
    inner, _ = transcripts.split(table.at(rows), entries["text"][rows], options, has_header=False)
    outer, start = entries[rows[inner["cell"]]], pl.col("start")
    shift = pl.when(start < EPOCH_FROM).then(outer["start"] - start.min().over("cell")).fill_null(0)
    inner = inner.with_columns(
        row=rows[inner["cell"]],
        conversation=outer["conversation"],
        start=(start + shift).fill_null(outer["start"]),
        end=pl.col("end") + shift,
    )
    others = entries.with_row_index("row").filter(~is_chat)
    entries = pl.concat([others, inner.select(others.columns)]).sort("row", maintain_order=True)
    return table.at(entries["row"]), entries.drop("row")
