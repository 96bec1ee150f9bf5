"""The conversations that the driver holds, and what they settle about reading all the others."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame

from callsift.core.errors import CallsiftError
from callsift.core.fields import column_for
from callsift.options.costing import RATED, CostOptions
from callsift.read import Reading, ReadOptions, headers, read
from callsift.read.containers.values import as_text
from callsift.read.table import trimmed
from callsift.spark.reader import SOURCE, Reader, reworded
from callsift.spark.rows import Rows, Size
from callsift.spark.settling import settled

CONVERSATIONS = 50_000
BYTES = (40_000_000, 160_000_000)  # more conversations if they are short, and fewer if long
_TRIED_ROWS = 2_000
_NO_ID = (
    f"{SOURCE}: it is not clear which turns belong together, and Spark's rows have no order that "
    "would tell. Give every row its conversation's id, and name that column with id_column=."
)
_NO_ORDER = (
    f"{SOURCE}: the turns have no time or number that puts them in order, and Spark's rows have no "
    "order of their own. Name such a column with time_column= or order_column=. If only the file "
    "has the order, add one straight after reading it: "
    'df.withColumn("turn_number", monotonically_increasing_id()).'
)


@dataclass(frozen=True)
class Pool:
    rows: Rows
    reader: Reader
    reading: Reading
    is_all: bool


def draw(frame: DataFrame, options: ReadOptions, costing: CostOptions, seed: int) -> Pool:
    if not isinstance(frame, DataFrame) or frame.isStreaming:
        raise CallsiftError(
            "`callsift.spark` takes a PySpark DataFrame that is not a stream. For a file or any "
            "other frame, use `callsift.analyze` or `callsift.assign`."
        )
    if options.metadata is not None:
        raise CallsiftError("In Spark, join the metadata to the DataFrame and leave metadata= out.")
    rows = Rows(frame, headers.find(SOURCE, frame.columns, "id", options.id_column))
    size, reader = rows.size, rows.reader(options)
    is_all = _wanted(size) >= size.conversations
    marked = rows.drawn(_wanted(size), seed).toArrow()
    marked = marked if is_all else _with_each_rate(marked, rows, costing)
    reading = reader.read(marked)

    account = reading.accounts[0]
    columns, has_turn_rows = account.ledger.columns, account.format == "turn-rows"
    found = columns.get("id")
    if found != rows.id_column and found in frame.columns:
        # Drawn by another column, the rows were of broken conversations, and prove nothing.
        if has_turn_rows and not is_all:
            raise CallsiftError(_NO_ID)
        return draw(frame, replace(options, id_column=found), costing, seed)
    has_speakers = has_turn_rows and columns.keys() & {"speaker", "name"}
    if has_speakers and (not found or 2 * size.with_id <= size.rows):
        raise CallsiftError(_NO_ID)
    if columns and (not found or size.with_id < size.rows):
        reader = reader.naming(found, columns.get("text") if found else None)
        reading = reader.read(marked)
    few = reader.table(marked).head(_TRIED_ROWS if has_turn_rows else _TRIED_ROWS // 10)
    if (name := rows.id_column or reader.options.id_column) in few.columns:
        ids = trimmed(as_text(few[name].to_list()))
        reader = replace(reader, options=settled(reading, few, ids, reader.options))
    if has_turn_rows:
        _refuse_unordered(reading, few, reader)

    source = SOURCE if is_all else f"Sample of the {SOURCE}"
    notes = [reworded(note, source) for note in reading.notes]
    if columns and size.with_id < size.rows:
        notes.append(f"Rows with no id, each read as a conversation: {size.rows - size.with_id:,}.")
    reading = replace(reading, source=source, notes=tuple(notes))
    return Pool(rows, reader, reading, is_all)


def _wanted(size: Size) -> int:
    least, most = (limit * size.conversations // max(size.bytes, 1) for limit in BYTES)
    return max(min(max(CONVERSATIONS, least), most), 1)


def _with_each_rate(marked: pa.Table, rows: Rows, costing: CostOptions) -> pa.Table:
    """A rate for a queue too small to be drawn would be refused as a mistake."""
    names = rows.frame.columns
    for field in RATED:
        if costing.rates(field) and (column := column_for(field, names)):
            drawn = {str(it).strip().lower() for it in marked[f"c{names.index(column)}"].unique()}
            if missing := {name.lower() for name in costing.rates(field)} - drawn:
                more = rows.one_of_each(column, sorted(missing)).toArrow()
                is_new = ~np.isin(more["group"], marked["group"])
                marked = pa.concat_tables([marked, more.filter(is_new)])
    return marked


def _refuse_unordered(reading: Reading, table: pl.DataFrame, reader: Reader) -> None:
    """Where the rows' own order decides, or where most turns tie."""
    ledger = reading.accounts[0].ledger
    tied = sum(it.total for what, it in ledger.remarks.items() if it and "out of order" in what)
    one, other = (read(rows, reader.options).corpus.keys for rows in (table, table.reverse()))
    if 2 * tied > ledger.rows or 10 * len(set(one) - set(other)) > len(set(one)):
        raise CallsiftError(_NO_ORDER)
