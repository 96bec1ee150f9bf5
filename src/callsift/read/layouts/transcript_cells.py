"""A row for each conversation, with all of it in one cell. A text file is such a cell."""

from dataclasses import replace
from functools import partial

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.fields import key
from callsift.core.shelf import Shelved
from callsift.options.reading import ReadOptions
from callsift.read import headers, transcripts
from callsift.read.layouts.assemble import Draft, assemble, described, own_id, without_strays
from callsift.read.runs import Run
from callsift.read.speech import speech
from callsift.read.stack import Stack, each
from callsift.read.table import Table, tidy

_LEAST_SHARE = 0.25  # missed chats and chats that one side left are no dialogues
_MOST_FIELDS = 50
_EXCEL_CELL = 32_767


def column(stack: Stack, options: ReadOptions) -> str | None:
    """The column of transcripts, chosen by its speakers' labels, as a summary can be as long."""
    names = stack.cells.columns
    if stack.format == "text":
        return "text"
    is_forced = options.format == "transcript-cells"
    if options.format == "turn-rows" or (not is_forced and _has_turn_rows(stack, options)):
        return None
    if options.text_column:
        names = [headers.find(stack.name, names, "text", options.text_column) or ""]
    named = headers.candidates(names, "text")
    shares = {
        name: transcripts.dialogue_share(stack.cells.spread(name), options) for name in {*names}
    }
    best = max([*named, *names], key=shares.__getitem__, default=None)
    if best and (
        shares[best] >= _LEAST_SHARE or (is_forced and (shares[best] or named or len(names) == 1))
    ):
        return best
    if is_forced:
        raise CallsiftError(
            f"{stack.name} has no column of transcripts ({headers.found(names)}). "
            "Name it with --text-column."
        )
    return None


def _has_turn_rows(stack: Stack, options: ReadOptions) -> bool:
    names = stack.cells.columns
    speaker = (
        options.speaker_column or headers.guess(names, "speaker") or headers.guess(names, "name")
    )
    if options.speaker_column or not speaker or key(speaker) in ("direction", "name"):
        return bool(options.speaker_column)
    identifier = headers.find(stack.name, names, "id", options.id_column)
    unnamed = stack.cells.count(identifier) < len(stack)
    return bool(identifier) and stack.cells.distinct(identifier) + unnamed < 0.8 * len(stack)


def parse(stack: Stack, name: str, options: ReadOptions) -> list[Draft]:
    """In two rounds, as the fields above any transcript make a column for all."""
    is_text, identifier = stack.format == "text", "id"
    if not is_text:
        stack.ledger.columns["text"] = name
        others = stack.only([it for it in stack.cells.columns if it != name])
        if identifier := own_id(others, options) or "":
            stack = without_strays(stack, identifier, name).without_overlap()
    halfway, store, source = stack.store.next(), stack.store.next(), stack.source()

    def split(_: int, table: Table) -> tuple[Run, Shelved, Shelved, Run]:
        table = _sections(table, options) if is_text else table
        cells = table.cells[name]
        is_cut = cells.str.len_chars() == _EXCEL_CELL
        table.note_rows(is_cut, "transcripts that Excel has cut short")
        entries, fields = transcripts.split(table, cells, options)
        lines = replace(table.at(entries["cell"]), format="transcript-cells")
        turns = speech(lines, entries.rename({"cell": "conversation"}), options)
        rest = halfway.keep(table.cells.drop(name))
        return rest, halfway.put(table.places), halfway.put(turns), halfway.keep(fields)

    def others_of(rest: Run, places: Shelved) -> Table:
        return Table(rest.frame(), places(), **source)

    def draft(part: int, table: Table) -> Draft:
        *_, turns, fields = found[part]
        full = _with_fields(table, fields.frame(), labels)
        conversations, metadata = described(full, identifier or None, options)
        return assemble(table, conversations, turns(), metadata, store)

    found = each(stack.parts(), split, stack.ledger, halfway)
    counts = pl.concat(fields.frame(["label"]).group_by("label").len() for *_, fields in found)
    counts = counts.group_by("label").sum().sort("len", "label", descending=[True, False])
    labels = counts["label"].head(_MOST_FIELDS)
    drafts = each([partial(others_of, *it[:2]) for it in found], draft, stack.ledger, store)
    if is_text:
        stack.ledger.columns.clear()
    return drafts


def _sections(table: Table, options: ReadOptions) -> Table:
    """A row for each conversation of a file that rules them off from each other."""
    sections = transcripts.sections(table.cells["text"], options)
    ids, number = table.cells["id"][sections["cell"]], pl.int_range(1, pl.len() + 1).over("cell")
    name = pl.when(pl.len().over("cell") > 1).then(pl.format("{}#{}", ids, number)).otherwise(ids)
    return table.at(sections["cell"], sections.select(name.alias("id"), "text"))


def _with_fields(table: Table, fields: pl.DataFrame, labels: pl.Series) -> Table:
    """Adds a column for each field of the transcripts' headers that the table lacks."""
    taken, columns = set(map(key, table.cells.columns)), dict[str, pl.Series]()
    titles: dict[str, str] = {}
    for label in labels:
        if key(label) not in taken:
            title = titles.setdefault(key(label), label)
            own = fields.filter(pl.col("label") == label).unique("cell", keep="first")
            cells = table.column(None).scatter(own["cell"], own["text"])
            columns[title] = columns[title].fill_null(cells) if title in columns else cells
    added = tidy(list(columns), list(columns.values()), len(table))
    return replace(table, cells=table.cells.with_columns(*added))
