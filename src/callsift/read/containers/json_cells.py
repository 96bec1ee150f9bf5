"""Tables whose cells hold JSON."""

import ast
import json
from collections.abc import Iterator

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.options.reading import ReadOptions
from callsift.read.containers.records import Piece, of_values
from callsift.read.containers.unwrapping import format_of
from callsift.read.formats import message_list
from callsift.read.formats.protocol import Record
from callsift.read.stack import Stack
from callsift.read.table import place


def nested_in_cells(table: Stack, options: ReadOptions) -> list[Piece] | None:
    """The records of a table whose cells hold JSON, as a database or pandas writes them."""
    if not len(table) or options.format == "turn-rows":
        return None
    first = table.cells.head.row(0, named=True)
    listed = next((cells.name for cells in table.cells.head if _holds_messages(cells, first)), None)
    if not listed and format_of(first, options) not in ("rasa", "salesforce"):
        return None

    def record(number: int, row: Record) -> tuple[int, Record]:
        if listed:
            cell = row.pop(listed)
            row["messages"] = _literal(cell) if cell else []
            if not isinstance(row["messages"], list):
                raise CallsiftError(
                    f"{place(table.name, table.unit, number)}: the list in {listed!r} is cut off "
                    "or damaged. Mend or remove that row."
                )
        return number, row

    def rows() -> Iterator[tuple[int, Record]]:
        for part in table.parts():
            loaded = part()
            yield from map(record, loaded.places["number"], loaded.cells.iter_rows(named=True))

    pieces = of_values(table.name, table.unit, rows(), options, table.store)
    table.ledger.rows -= len(table)
    pieces[0].ledger.add(table.ledger)
    return pieces


def _holds_messages(cells: pl.Series, row: Record) -> bool:
    sample = cells.head(20).drop_nulls()
    lists = sample.filter(sample.str.contains(r"""^\[\s*[{\[]?\s*["']"""))
    return bool(len(lists)) and message_list.recognises(row | {cells.name: _literal(lists[0])})


def _literal(cell: str) -> object:
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
