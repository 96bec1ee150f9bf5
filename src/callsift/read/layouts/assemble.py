"""What all layouts share: the fields of a conversation, and the last step."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.core.corpus import CONVERSATION_SCHEMA
from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.handle_time import handle_seconds
from callsift.read.headers import candidates, find, guess
from callsift.read.ids import refuse_rounded
from callsift.read.runs import Run, Store
from callsift.read.stack import Stack
from callsift.read.table import TOTAL, Table, composed, list_items
from callsift.read.times import DAY, as_date, moments

# Beside a plain `id`, these point to some other record.
_REFERENCES = ("caseid", "sessionid", "contactid")


@dataclass(frozen=True)
class Draft:
    """A run of conversations that is not finished.

    Their ids may be null or repeated, and they have a column `file`. Their turns have the export's
    own `speaker`, and a `name`.
    """

    conversations: Run
    metadata: Run
    turns: Run
    lengths: Ints
    sizes: Ints


def own_id(stack: Stack, options: ReadOptions) -> str | None:
    """The id column of a table with a row for each conversation."""
    columns = stack.cells.columns
    if options.id_column or (stack.format and "id" in columns):
        name = find(stack.name, columns, "id", options.id_column or "id")
    else:
        ranked = sorted(candidates(columns, "id"), key=lambda name: key(name) in _REFERENCES)
        counts = {name: stack.cells.distinct(name) for name in ranked}
        name = next((name for name in ranked if counts[name] >= 0.9 * max(counts.values())), None)
    refuse_rounded(stack, stack.cells.coded(name))
    return name


def without_strays(stack: Stack, identifier: str, text: str) -> Stack:
    """Such as a row of units or of subtotals."""
    if stack.cells.count(text) == len(stack):
        return stack
    pairs = zip(stack.cells.pieces(identifier), stack.cells.pieces(text), strict=True)
    stray = pl.concat(
        ids.str.contains(TOTAL).fill_null(True) & said.is_null() for ids, said in pairs
    )
    return stack.without(np.flatnonzero(stray), "rows with neither id nor text")


def described(
    table: Table, identifier: str | None, options: ReadOptions
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """For a row for each conversation: its id, date and handle time, and its other fields."""
    columns = [name for name in table.cells.columns if name != identifier]
    day = find(table.name, columns, "date", options.date_column) or guess(columns, "time")
    dates = moments(table, table.column(day), options)
    used = [identifier, day]
    rest = [name for name in columns if name != day]
    clock = guess(rest, "time") or guess(rest, "date")
    may_have_clock = clock and table.format != "canonical" and table.any(dates.count())
    if clock and may_have_clock and table.all(dates % DAY == 0):
        cells = table.cells[clock]
        if table.all(cells.str.contains(r"^(?:1899-12-3[01] )?[0-9]{1,2}:")):
            cells = cells.str.replace(r"^([0-9]+:[0-9]+)$", "$1:00")
            dates += moments(table, cells, options).fill_null(0)
            used.append(clock)
    seconds, spent = handle_seconds(table, [name for name in columns if name not in used], options)
    table.ledger.columns |= {it: name for it, name in (("id", identifier), ("date", day)) if name}
    fields = {"id": table.column(identifier), "date": dates, "handle_seconds": seconds}
    conversations = pl.DataFrame(fields).with_columns(table.places["file"])
    return conversations, flat(table.cells.drop({name for name in (*used, *spent) if name}))


def flat(metadata: pl.DataFrame) -> pl.DataFrame:
    """With each list as its items, under names that a canonical record has free."""
    lists = (cells for cells in metadata if cells.str.starts_with("[").any())
    metadata = metadata.with_columns(
        list_items(it).list.join(", ").replace("", None) for it in lists
    )
    names = {}
    for name in {"turns", *CONVERSATION_SCHEMA}.intersection(metadata.columns):
        names[name] = "turn_count" if name == "turns" else f"other_{name}"
        while names[name] in metadata:
            names[name] += "_"
    return metadata.rename(names)


def assemble(
    table: Table,
    conversations: pl.DataFrame,
    turns: pl.DataFrame,
    metadata: pl.DataFrame,
    store: Store,
) -> Draft:
    """`conversations` gives its dates as seconds. Where it has none, the first turn's is used."""
    starts = turns.group_by("conversation").agg(pl.col("start").min())
    dated = conversations.with_row_index("conversation").join(
        starts, on="conversation", how="left", maintain_order="left"
    )
    date = pl.coalesce(as_date(pl.col("date")), as_date(pl.col("start")))
    if silent := conversations.height - starts.height:
        table.ledger.count("conversations with no turns", silent, "")
    owners = turns["conversation"].cast(pl.UInt32)
    speaker, name, text = map(composed, turns.select("speaker", "name", "text"))
    return Draft(
        store.keep(dated.with_columns(date=date).select(*CONVERSATION_SCHEMA, "file")),
        store.keep(metadata if metadata.width else pl.DataFrame(height=dated.height)),
        store.keep(turns.select(owners, speaker, name, text, "start", "end")),
        np.bincount(owners, minlength=dated.height).astype(np.int32),
        np.bincount(owners, text.str.len_bytes(), dated.height).astype(np.int64),
    )
