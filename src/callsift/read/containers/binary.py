"""Excel, the web pages that some systems save as Excel files, and Parquet."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.containers.files import Stream, damaged, rewound
from callsift.read.containers.frames import from_batches, rows_at_once
from callsift.read.containers.grid import (
    HEADER_WITHIN_ROWS,
    from_grids,
    header_position,
    header_score,
)
from callsift.read.containers.records import Piece
from callsift.read.containers.values import MAX_FIELDS
from callsift.read.markup import decoded, without_tags
from callsift.read.runs import Store
from callsift.read.stack import empty, stacked


def parquet(name: str, stream: Stream, options: ReadOptions, store: Store) -> list[Piece]:
    def rows(first: int, count: int) -> pl.DataFrame:
        # A scan of its own, as one for all would keep the whole file mapped into memory.
        return pl.scan_parquet(rewound(stream)).slice(first, count).collect()

    try:
        first = rows(0, 1000)
        height = pl.scan_parquet(rewound(stream)).select(pl.len()).collect().item()
        step = 2 * rows_at_once(first)
        batches = (rows(at, step) for at in range(0, height, step))
        return from_batches(name, first.schema, batches, options, store)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise damaged(name) from None


def web_table(name: str, page: str, options: ReadOptions, store: Store) -> list[Piece]:
    rows = [re.split(r"(?i)<t[dh]\b[^<>]*>", it)[1:] for it in re.split(r"(?i)<tr\b", page)[1:]]
    width = max(map(len, rows), default=0)
    if not 0 < width <= MAX_FIELDS:
        raise CallsiftError(f"{name} is a web page with no readable table. Save it as CSV.")
    cells = pl.Series(rows, dtype=pl.List(pl.String)).list
    columns = (cells.get(at, null_on_oob=True).alias(str(at)) for at in range(width))
    grid = pl.DataFrame(
        [decoded(without_tags(it.str.replace(r"(?is)</t[dh]>.*", "</td>"))) for it in columns]
    )
    at = header_position(grid.head(HEADER_WITHIN_ROWS).rows(), options)
    return [from_grids(name, _slices(grid.slice(at)), at, store)]


def excel(name: str, stream: Stream, options: ReadOptions, store: Store) -> list[Piece]:
    """Reads the first sheet with the best header, and those with the same, such as more months."""
    import fastexcel

    try:
        book = fastexcel.read_excel(stream.read())
        titles = [it for it in book.sheet_names if key(it) == key(options.sheet or it)]
        if not titles and options.sheet:
            found = ", ".join(book.sheet_names)
            raise CallsiftError(f"{name} has no such sheet (found: {found}). Check --sheet.")
        sheets = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for title in titles
        }
    except fastexcel.FastExcelError:
        raise CallsiftError(
            f"{name} is not a readable Excel workbook. "
            "Remove its password if it has one, or save it as CSV."
        ) from None
    tops = {title: grid.head(HEADER_WITHIN_ROWS).rows() for title, grid in sheets.items()}
    headers = {title: header_position(rows, options) for title, rows in tops.items() if rows}
    if not headers:
        return [empty(name, store)]
    best = max(headers, key=lambda title: header_score(tops[title][headers[title]], options)[0])
    alike = [it for it in headers if tops[it][headers[it]] == tops[best][headers[best]]]
    tables = [
        from_grids(
            name if alike == [it] else f"{name}, {it}", _slices(sheets[it].slice(at)), at, store
        )
        for it, at in headers.items()
        if it in alike
    ]
    table = replace(stacked(tables), name=name)
    read = ", ".join(map(repr, alike))
    if len(alike) > 1:
        table.note(f"read the sheets {read} as one. For only one, add --sheet.")
    if others := ", ".join(repr(title) for title in headers if title not in alike):
        rows = sum(len(grid) for title, grid in sheets.items() if title not in alike)
        table.ledger.rows += rows
        table.ledger.skip("rows of other sheets", rows, "")
        table.note(f"read the sheet {read} and not {others}. To change that, add --sheet.")
    return [table.without_overlap()]


def _slices(grid: pl.DataFrame) -> Iterator[pl.DataFrame]:
    return grid.iter_slices(rows_at_once(grid))
