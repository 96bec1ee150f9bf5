"""A team's own codes beside the reasons."""

import polars as pl

from callsift.core.codes import is_catch_all, tidy_codes
from callsift.insight.figures import SHARE_DECIMALS
from callsift.insight.tables import Tables


def code_counts(tables: Tables, cells: pl.Series) -> pl.DataFrame:
    """How many conversations have each code with each main reason."""
    pairs = pl.DataFrame(
        {"code": tidy_codes(cells), "reason_id": tables.conversations["reason_id"]}
    )
    return (
        pairs.drop_nulls().group_by("code", "reason_id").agg(conversations=pl.len().cast(pl.Int64))
    )


def codes_table(counts: pl.DataFrame) -> pl.DataFrame:
    """How the conversations of each code divide between main reasons, largest code first."""
    size = pl.col("conversations").sum().over("code")
    counted = counts.with_columns(
        share_of_code=(pl.col("conversations") / size).round(SHARE_DECIMALS)
    ).sort(-size, "code", -pl.col("conversations"), "reason_id")
    return counted.with_columns(catch_all=is_catch_all(counted["code"]))
