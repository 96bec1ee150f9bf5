"""A record for each conversation, with a list of turns."""

from dataclasses import replace

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read.events import flagged
from callsift.read.formats import OPEN_FORMATS
from callsift.read.layouts.assemble import Draft, assemble, described, own_id
from callsift.read.layouts.turn_columns import speakers, turn_columns
from callsift.read.runs import Rows
from callsift.read.speech import labelling, speech
from callsift.read.stack import Stack, each
from callsift.read.table import OWNER, Table, trimmed
from callsift.read.times import turn_times

_MEANINGS = ("text", "speaker", "name", "time", "end")
_IN_ORDER = ("canonical", "rasa")  # whatever their times say


def parse(stack: Stack, nested: Rows, options: ReadOptions) -> list[Draft]:
    is_open = stack.format in OPEN_FORMATS
    if not is_open:  # flags about columns are meant for other inputs
        options = ReadOptions(date_order=options.date_order)
    identifier, store = own_id(stack, options), stack.store.next()
    said = replace(stack, cells=nested)
    names = turn_columns(said, _MEANINGS, options) if is_open else _own_fields(nested)
    is_labelled = labelling(nested, names.get("text"), options)

    def draft(_: int, table: Table) -> Draft:
        assert table.turns is not None
        conversations, metadata = described(table, identifier, options)
        turns = table.at(table.turns[OWNER], table.turns.drop(OWNER))
        entries = _entries(turns, table.turns[OWNER], names, options)
        spoken = speech(turns, entries, options, is_labelled)
        return assemble(table, conversations, spoken, metadata, store)

    drafts = each(stack.parts(), draft, stack.ledger, store)
    stack.ledger.columns = stack.ledger.columns | names if is_open else {}
    return drafts


def _entries(
    turns: Table, owners: pl.Series, names: dict[str, str], options: ReadOptions
) -> pl.DataFrame:
    cells = {meaning: turns.column(names.get(meaning)) for meaning in _MEANINGS}
    times = turn_times(turns, trimmed(cells["time"]), trimmed(cells["end"]), owners, options)
    entries = times.with_columns(
        conversation=owners,
        speaker=trimmed(speakers(cells["speaker"])),
        name=trimmed(cells["name"]),
        text=cells["text"],
        skip=flagged(turns),
    )
    if turns.format not in _IN_ORDER and times["start"].count():
        is_placed = pl.col("start").is_not_null() | pl.col("skip").is_not_null()
        start = pl.when(is_placed.all().over("conversation")).then("start")
        entries = entries.sort("conversation", start, maintain_order=True)
    return entries


def _own_fields(turns: Rows) -> dict[str, str]:
    names = zip(_MEANINGS, ("text", "speaker", "name", "start", "end"), strict=True)
    return {meaning: name for meaning, name in names if name in turns.columns}
