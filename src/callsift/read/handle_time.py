"""The handle time that an export gives, whole or as talk, hold and wrap-up."""

import polars as pl

from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.headers import find, guess
from callsift.read.table import Table
from callsift.read.times import durations

_LENGTH = r"^[0-9][0-9:., hms-]*$"


def handle_seconds(
    table: Table, columns: list[str], options: ReadOptions
) -> tuple[pl.Series, list[str]]:
    """For each row, and those of `columns` that it has used up. Parts stay useful as metadata."""
    chosen = [find(table.name, columns, "duration", name) for name in options.duration_column]
    whole = "handle_seconds" if "handle_seconds" in columns else guess(columns, "handle")
    parts = [name for name in chosen if name] or _parts(table, columns)
    if chosen:
        whole = None
    elif not whole and len(parts) < 2:
        whole = guess(columns, "duration")
    seconds = durations(table, table.column(whole), options)
    if whole:
        table.ledger.columns["handle time"] = whole
    if whole == "handle_seconds" or not parts or not table.any(seconds.has_nulls()):
        return seconds, [whole] if whole else []

    lengths = pl.DataFrame({name: durations(table, table.cells[name], options) for name in parts})
    # A hold or a wrap-up alone says nothing about the talk.
    total = lengths.select(pl.when(pl.first().is_not_null()).then(pl.sum_horizontal(pl.all())))
    table.ledger.columns["handle time"] = " or ".join(filter(None, [whole, " + ".join(parts)]))
    used = [name for name in parts if len(parts) == 1 or _may_be_code(name)]
    return seconds.fill_null(total.to_series()), [*used, *([whole] if whole else [])]


def _parts(table: Table, columns: list[str]) -> list[str]:
    lengths = [
        name
        for name in columns
        if not _may_be_code(name) or table.all(table.cells[name].str.contains(_LENGTH))
    ]
    talk, *others = (guess(lengths, meaning) for meaning in ("talk", "hold", "wrap"))
    return [talk, *filter(None, others)] if talk else []


def _may_be_code(name: str) -> bool:
    return key(name) in ("wrapup", "wrap")
