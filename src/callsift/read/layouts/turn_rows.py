"""A row for each turn."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.events import flagged
from callsift.read.handle_time import handle_seconds
from callsift.read.headers import candidates
from callsift.read.ids import refuse_rounded
from callsift.read.layouts import replies, tickets
from callsift.read.layouts.assemble import Draft, assemble, flat, without_strays
from callsift.read.layouts.row_order import (
    Owners,
    are_one_export,
    changes,
    group_rows,
    spoken_order,
    varies,
)
from callsift.read.layouts.turn_columns import speakers, turn_columns
from callsift.read.speech import labelling, speech
from callsift.read.stack import Stack, each
from callsift.read.table import OWNER, Table
from callsift.read.times import DAY, EPOCH_FROM, moments, turn_times

_MEANINGS = ("text", "id", "speaker", "name", "time", "order", "tiebreak", "end", "date")
_LONGEST_CONVERSATION = 1000  # rows of a file that is taken for one
_SHARES = 8


def parse(stack: Stack, options: ReadOptions) -> list[Draft]:
    if not options.id_column:
        stack, thread = replies.threaded(stack)
        options = replace(options, id_column=thread)
    parts = tickets.parts(stack, options)
    if parts:
        fullest = max(parts, key=stack.cells.count)
        identifier = options.id_column or tickets.own_number(stack)
        options = replace(options, text_column=fullest, id_column=identifier)
    meanings = tuple(it for it in _MEANINGS if not parts or it not in ("speaker", "name"))
    names, shares_ids = turn_columns(stack, meanings, options), False
    if "id" in names:
        stack = without_strays(stack, names["id"], names["text"])
        if shares_ids := are_one_export(stack, names, options):
            stack = stack.without_overlap()
    if not stack.cells.count(names["text"]) and "actortype" in map(key, stack.cells.columns):
        raise CallsiftError(
            f"{stack.name}: every {names['text']!r} is blank, as in Salesforce's enhanced "
            "channels. Use its Conversation Transcript Export, Data Cloud or the Connect REST API."
        )
    store, is_labelled = stack.store.next(), labelling(stack.cells, names["text"], options)

    def draft(_: int, table: Table) -> Draft:
        conversations, entries, metadata = _read(table, dict(names), parts, options)
        turns = speech(table.at(entries["row"]), entries.drop("row"), options, is_labelled)
        return assemble(table, conversations, turns, metadata, store)

    return each(
        stack.parts_by(_owners(stack, names, shares_ids, options)), draft, stack.ledger, store
    )


def _read(
    table: Table, names: dict[str, str], parts: dict[str, str], options: ReadOptions
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The conversations, their entries with the `row` of each, and their metadata."""
    owners = table.places[OWNER]
    if "name" in names and not (
        options.name_column or varies(table, table.cells[names["name"]], 0)
    ):
        del names["name"]  # it describes the conversation
    if "end" in names and _is_constant(table, table.cells[names["end"]]):
        del names["end"]
    cells = {meaning: table.column(names.get(meaning)) for meaning in _MEANINGS}
    table.ledger.columns |= {it: name for it, name in names.items() if it != "tiebreak"}
    table.ledger.columns |= {"text": " + ".join(parts)} if parts else {}
    others = [name for name in table.cells.columns if name not in (*names.values(), *parts)]
    seconds, spent = handle_seconds(table, _constant(table, others, options), options)
    rows = _times(table, cells, owners, options).with_columns(
        table.places["file"],
        conversation=owners,
        speaker=speakers(cells["speaker"]),
        skip=table.column(None) if parts else flagged(table),  # a ticket's type is its topic
        handle_seconds=seconds,
        **{meaning: cells[meaning] for meaning in ("id", "name", "text", "order", "tiebreak")},
    )
    if (repeats := _repeats(table, rows)).any():
        table.skip(repeats, "rows that repeat another")
        table, rows = table.filter(~repeats), rows.filter(~repeats)
    order = spoken_order(table, rows)
    conversations = (
        rows.group_by("conversation")
        .agg(pl.col("date").min(), pl.col("handle_seconds", "id").max(), pl.col("file").first())
        .sort("conversation")
        .drop("conversation")
    )
    entries = rows.select("conversation", "speaker", "name", "text", "start", "end", "skip")[order]
    entries = entries.with_columns(row=order)
    metadata = table.cells.select(name for name in others if name not in spent)
    if metadata.width:
        metadata = flat(_metadata(table, metadata, order))
    if parts:
        entries = tickets.spread(entries, table.cells[order], parts)
    return conversations, entries, metadata


def _owners(stack: Stack, names: dict[str, str], shares_ids: bool, options: ReadOptions) -> Owners:
    """Each row's conversation. Changes `names` where the id turns out to be another column."""
    ids, who = stack.cells.coded(names.get("id")), names.get("speaker") or names.get("name")
    refuse_rounded(stack, ids)
    owners = group_rows(stack, ids, shares_ids)
    is_grouped = options.id_column or owners.max(initial=0) + 1 < len(owners)
    if is_grouped or not who or not _take_turns(stack, who):
        if "id" not in names:
            stack.note("each row is a conversation. To group rows, name a column with --id-column.")
        return owners
    if name := _repeated_id(
        stack, [it for it in stack.cells.columns if it not in names.values()], who
    ):
        names |= {"tiebreak": names["id"]} if "id" in names else {}
        names["id"] = name
        stack.note(f"{name!r} is taken as the conversation's id. If it is not, add --id-column.")
        return group_rows(stack, stack.cells.coded(name), shares_ids)
    cells = stack.cells.pieces(names.get("order"))
    number = pl.concat(piece.cast(pl.Float64, strict=False) for piece in cells)
    begins = (number <= number.shift()).fill_null(False).scatter(stack.files()[:-1], True)
    runs = (begins.cum_sum() - 1).cast(pl.UInt32)
    is_short = (runs.unique_counts() <= _LONGEST_CONVERSATION).all()
    if key(names.get("id", "id")) == "id" and is_short:
        names |= {"tiebreak": names.pop("id")} if "id" in names else {}
        stack.note(
            "with no conversation id, each file or run of turn numbers is one conversation. "
            "If a column has the ids, add --id-column."
        )
        return np.asarray(runs)
    stack.note("no two rows share an id, so each is a conversation. If wrong, add --id-column.")
    return owners


def _take_turns(stack: Stack, who: str) -> bool:
    voices = stack.cells.distinct(who) + (stack.cells.count(who) < len(stack))
    return key(who) != "direction" and 1 < voices < max(len(stack) / 1.2, 3)


def _repeated_id(stack: Stack, names: list[str], who: str) -> str | None:
    """Of the columns that could group the turns, the one that makes most conversations."""
    counts, voices = {}, stack.cells.coded(who).to_physical()
    for name in (it for it in names if stack.cells.count(it) >= 0.9 * len(stack)):
        count = stack.cells.distinct(name)
        is_named = re.search(r"(?i)(?:id|ref|reference|key|file|filename)$", key(name))
        hashes = stack.cells.hashes([name])
        is_grouped = is_named or 1 < count == 1 + np.count_nonzero(hashes[1:] != hashes[:-1])
        if count < stack.cells.count(name) and is_grouped:
            # A share of the conversations at a time, to save memory.
            shares = (hashes % _SHARES == share for share in range(_SHARES))
            if sum(changes(voices.filter(it), pl.Series(hashes[it])) for it in shares) > 0:
                counts[name] = count
    return max(counts, key=counts.__getitem__, default=None)


def _repeats(table: Table, rows: pl.DataFrame) -> pl.Series:
    """Copies of an earlier row, if its number, id or second shows that it was not said twice."""
    marks = ["order", "tiebreak", *(["start"] if table.any(rows["start"] % 60 != 0) else [])]
    is_marked = rows.select(pl.any_horizontal(pl.col(marks).is_not_null())).to_series()
    suspects = (is_marked & rows.select("conversation", *marks).is_duplicated()).arg_true()
    cells = table.cells[suspects].with_columns(rows["conversation"][suspects].alias(OWNER))
    copies = suspects.filter(~cells.to_struct().is_first_distinct())
    return pl.repeat(False, len(table), eager=True).scatter(copies, True)


def _is_constant(table: Table, values: pl.Series) -> bool:
    """Whether it is repeated on the rows of a conversation."""
    return table.any(table.places[OWNER].is_duplicated()) and not varies(table, values, 0)


def _times(
    table: Table, cells: dict[str, pl.Series], owners: pl.Series, options: ReadOptions
) -> pl.DataFrame:
    day = moments(table, cells["date"], options)
    start, end = turn_times(table, cells["time"], cells["end"], owners, options)
    if dated_turns := varies(table, day, 0):
        start = start.zip_with(~start.is_between(DAY, 2 * DAY).fill_null(False), start - DAY)
    date = pl.when(start < EPOCH_FROM).then(day + start).otherwise(pl.lit(day).fill_null(start))
    dates = pl.select(date).to_series()
    if dated_turns:
        # `day` completes a time of day, or is the only time that the turns have.
        start = start.zip_with(start.ge(EPOCH_FROM).fill_null(False), dates)
    if _is_constant(table, start) or table.all((start % DAY == 0) & (start > 0)):
        start = end = start.clear(len(start))  # the conversation's time, not the turn's
    return pl.DataFrame({"date": dates, "start": start, "end": end})


def _constant(table: Table, names: list[str], options: ReadOptions) -> list[str]:
    """Without durations that change from turn to turn, which are no handle time."""
    lengths = (
        []
        if options.duration_column
        else [
            *candidates(names, "duration"),
            *candidates(names, "talk"),
            *candidates(names, "handle"),
        ]
    )
    return [name for name in names if name not in lengths or not varies(table, table.cells[name])]


def _metadata(table: Table, cells: pl.DataFrame, order: pl.Series) -> pl.DataFrame:
    """The first value, in each conversation, of the columns that describe conversations."""
    changing = [column.name for column in cells if varies(table, column)]
    if changing:
        table.note(f"columns left out as they change from turn to turn: {', '.join(changing)}.")
    kept, owners = cells.drop(changing)[order], table.places[OWNER][order]
    firsts = kept.select(pl.all().backward_fill().over(pl.lit(owners))) if kept.width else kept
    return firsts.filter(owners.is_first_distinct())
