"""A capped sample of each reason's conversations, so that mining costs the same at any size."""

import numpy as np
import polars as pl

from callsift.insight.activity import PUT_ASIDE_SECONDS, typing_seconds, work_of_turns
from callsift.insight.tables import Tables

_CASES = 4000
_CASES_OF_A_REASON = (20, 100)
_TURNS = 150
_CHARACTERS = 1200


def cases_wanted(tables: Tables) -> int:
    """Of each reason."""
    return int(np.clip(_CASES // tables.reasons.height, *_CASES_OF_A_REASON))


def timed_cases(tables: Tables, cases: pl.DataFrame) -> pl.DataFrame:
    """The own turns of the first of `Tables.cases`, with their `seconds`."""
    turns = cases.filter(
        pl.col("draw") < cases_wanted(tables), pl.int_range(pl.len()).over("case") < _TURNS
    )
    return (
        _with_seconds(turns, 60 * tables.costing.idle_minutes)
        .filter("own")
        .select("reason_id", "case", "speaker", "seconds", pl.col("text").str.head(_CHARACTERS))
    )


def _with_seconds(turns: pl.DataFrame, idle_seconds: float) -> pl.DataFrame:
    """The time since the turn before, or else the turn's part of the handle time by its words."""
    gap = pl.coalesce("end", "start").diff().over("case")
    typing = typing_seconds() * pl.col("speaker").ne_missing("bot")
    measured = gap.is_between(0, PUT_ASIDE_SECONDS) & (gap.max().over("case") > 0)
    return turns.with_columns(work_of_turns()).with_columns(
        seconds=pl.when(measured)
        .then(gap.clip(0, idle_seconds))
        .otherwise(60 * pl.col("minutes") * typing / typing.sum().over("case"))
        .fill_nan(0)
    )
