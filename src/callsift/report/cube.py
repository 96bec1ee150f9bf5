"""The sums from which the page recomputes its figures under a filter, in a bounded size.

Conversations that no filter tells apart, and that have the same reasons, form one group. The cube
has a row for each reason of each group. Where that is too large, it gives up detail step by step.
"""

import base64
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from callsift.core.fields import Field, column_for
from callsift.insight.figures import SOURCES
from callsift.report.breakdown import PARTS, Breakdown
from callsift.report.document import clip

MAX_VALUES = 3000
_MAX_ROWS = 700_000
_COARSE = 100  # parts to a part, once the exact sums have proved too large
_FIELDS: tuple[Field, ...] = ("queue", "channel", "agent")  # the last is given up first


def build_cube(breakdown: Breakdown, most_bytes: int) -> tuple[dict[str, Any] | None, list[str]]:
    """The cube, unless there is nothing to filter by, and notes on the filters that it lacks."""
    tables = breakdown.tables
    if tables.whole:
        return None, ["The page has no filters at this size. Filter the DataFrames in Spark."]
    headers = {field: column_for(field, tables.metadata_columns) for field in _FIELDS}
    columns = {field: tables.conversations[name] for field, name in headers.items() if name}
    varied = {field: column for field, column in columns.items() if column.n_unique() > 1}
    usable = [field for field, column in varied.items() if column.n_unique() <= MAX_VALUES]
    dated = breakdown.timeline.height > 1

    cube, kept, step = None, [], "day"
    if usable or dated:
        rows = _coded_rows(breakdown, {field: varied[field] for field in usable})
        for fields, step, grain in _levels(usable):
            packed = _pack(rows, fields, step, grain)
            if packed and len(packed["packed"]) <= most_bytes:
                cube, kept = packed, fields
                break
    lost = [*(field for field in varied if field not in kept), *["date"] * (dated and not cube)]
    notes = [f"To stay small, the page has no filter by {field}." for field in lost]
    if cube and dated and step == "period" and breakdown.unit != "day":
        notes.append(f"To stay small, the page filters dates by whole {breakdown.unit}s.")
    return cube and {
        **cube,
        "values": {field: _values(varied[field]) for field in kept},
        "reasons": tables.reasons.select("reason_id", "theme_id").rows(),
        "sources": SOURCES,
    }, notes


def _levels(fields: list[Field]) -> Iterator[tuple[list[Field], str, int]]:
    yield fields, "day", 1
    for count in range(len(fields), -1, -1):
        yield fields[:count], "day", _COARSE
        yield fields[:count], "period", _COARSE


def _values(column: pl.Series) -> list[str | None]:
    """In the order of their codes."""
    return [value and clip(value, 60) for value in column.unique().sort(nulls_last=True)]


def _code(values: pl.Series) -> pl.Series:
    """Numbers the distinct values from 0, in order. No value comes last."""
    return (values.rank("dense") - 1).fill_null(values.drop_nulls().n_unique())


def _coded_rows(breakdown: Breakdown, columns: dict[Field, pl.Series]) -> pl.DataFrame:
    rows = breakdown.rows
    # Each set of reasons is known by the sum of a random number for each.
    marks = np.random.default_rng(0).integers(2**63, size=breakdown.tables.reasons.height)
    starts = rows["conversation"].diff().ne_missing(0).arg_true().to_numpy()
    sets = pl.Series(np.add.reduceat(marks[rows["reason"].to_numpy()], starts))
    return rows.with_columns(
        breakdown.period,
        *(
            _code(column).gather(rows["conversation"]).alias(name)
            for name, column in columns.items()
        ),
        source=pl.col("source").to_physical(),
        reasons=sets.rank("dense").gather(rows["conversation"]),
    )


def _pack(rows: pl.DataFrame, fields: list[Field], step: str, grain: int) -> dict[str, Any] | None:
    """Each column goes byte by byte, lowest first, which compresses well."""
    group = [*fields, "step", "source", "reasons"]
    rows = rows.with_columns(step=_code(rows[step]))
    sums = rows.group_by(*group, "reason").agg(pl.col(*PARTS).sum(), conversations=pl.len())
    if sums.height > _MAX_ROWS:
        return None
    # Rounding the running totals keeps the errors from leaning one way.
    running = pl.col(*PARTS).cum_sum() // grain
    sums = sums.sort(*group, "reason").with_columns(
        running - running.shift(fill_value=0), opens=pl.struct(group).is_first_distinct()
    )
    widths, planes = {}, []
    for column in sums.drop("reasons"):
        values = column.to_numpy().astype("<u8")
        widths[column.name] = (int(values.max()).bit_length() + 7) // 8
        planes.append(values.view(np.uint8).reshape(-1, 8).T[: widths[column.name]].tobytes())
    steps = (
        rows.drop_nulls("day")
        .group_by("step")
        .agg(pl.col("period").first(), first=pl.col("day").min(), last=pl.col("day").max())
    )
    return {
        "packed": base64.b64encode(zlib.compress(b"".join(planes), 3)).decode(),
        "parts": {name: parts // grain for name, parts in PARTS.items()},
        "rows": sums.height,
        "widths": widths,
        "steps": steps.sort("step").drop("step").rows(),
    }
