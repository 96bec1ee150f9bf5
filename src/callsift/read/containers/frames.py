"""Polars and pandas frames. pandas is recognised by its methods, never imported."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read.containers.records import Piece, of_values
from callsift.read.containers.values import as_text, whole_numbers
from callsift.read.ledger import Ledger
from callsift.read.runs import Store, block_bytes, size_of
from callsift.read.stack import Stacker
from callsift.read.table import places, tidy

_FIRST_ROWS = 1000


def is_frame(source: object) -> bool:
    is_pandas = hasattr(source, "iloc") and hasattr(source, "columns")
    return is_pandas or isinstance(source, pl.DataFrame | pl.LazyFrame)


def from_frame(name: str, frame: Any, options: ReadOptions, store: Store) -> list[Piece]:
    if isinstance(frame, pl.LazyFrame):
        batches = frame.collect_batches(chunk_size=rows_at_once(frame.head(_FIRST_ROWS).collect()))
        return from_batches(name, frame.collect_schema(), batches, options, store)
    if isinstance(frame, pl.DataFrame):
        slices = frame.iter_slices(rows_at_once(frame.head(_FIRST_ROWS)))
        return from_batches(name, frame.schema, slices, options, store)
    step = rows_at_once(
        pl.DataFrame(list(map(as_text, _pandas_columns(frame.head(_FIRST_ROWS)).values())))
    )
    runs = (_pandas_columns(frame.iloc[at : at + step]) for at in range(0, len(frame) or 1, step))
    if any(cells.dtype.kind == "O" and any(map(_is_nested, cells)) for _, cells in frame.items()):
        rows = (
            dict(zip(run, row, strict=True))
            for run in runs
            for row in zip(*run.values(), strict=True)
        )
        return of_values(name, "row", enumerate(rows, 1), options, store)
    return _stacked(name, ((list(run), list(map(as_text, run.values()))) for run in runs), store)


def from_batches(
    name: str,
    schema: pl.Schema,
    batches: Iterable[pl.DataFrame],
    options: ReadOptions,
    store: Store,
) -> list[Piece]:
    if any(kind.is_nested() or kind in (pl.Object, pl.Binary) for kind in schema.dtypes()):
        rows = (row for batch in batches for row in batch.iter_rows(named=True))
        return of_values(name, "row", enumerate(rows, 1), options, store)
    return _stacked(name, ((it.columns, list(map(_as_text, it))) for it in batches), store)


def rows_at_once(first: pl.DataFrame) -> int:
    """Going by the first rows."""
    return 2 * block_bytes() * first.height // max(size_of(first), 1) + 1


def _stacked(
    name: str, runs: Iterable[tuple[list[str], list[pl.Series]]], store: Store
) -> list[Piece]:
    stacker = Stacker(name, store)
    for names, columns in runs:
        height = len(columns[0]) if columns else 0
        numbers = range(stacker.rows + 1, stacker.rows + height + 1)
        stacker.add(tidy(names, columns, height), places(name, numbers))
    return [stacker.stack(Ledger(stacker.rows))]


def _is_nested(value: object) -> bool:
    return type(value) in (list, dict) or bool(getattr(value, "ndim", 0))


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Duration:
        column = column.dt.total_microseconds() / 1e6
    return whole_numbers(column) if column.dtype.is_float() else column.cast(pl.String)


def _pandas_columns(frame: Any) -> dict[str, list[Any]]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, list[Any]] = {}
    for position, (header, cells) in enumerate(frame.items(), 1):
        is_given = cells.notna()
        cells = cells.astype(str if cells.dtype.kind in "Mi" else object).astype(object)
        values = cells.where(is_given, None).tolist()
        if any(hasattr(kind, "__array_interface__") for kind in set(map(type, values))):
            values = [value.tolist() if hasattr(value, "tolist") else value for value in values]
        columns[f"{header}_{position}" if str(header) in columns else str(header)] = values
    return columns
