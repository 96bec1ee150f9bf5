"""What each batch adds to the figures, as one table of whole numbers that Spark can add up."""

import polars as pl

from callsift.core.codes import tidy_codes
from callsift.insight import Tables
from callsift.insight.codes import code_counts
from callsift.insight.figures import sums
from callsift.insight.tables import Whole
from callsift.insight.themes import theme_sums, total_sums
from callsift.report.breakdown import Breakdown

KEYS = ("kind", "group", "day", "reason_id", "with_reason_id", "code")
_DAYS = ("firsts", "handle_minutes", "cost", "conversations")


def sums_of(tables: Tables, codes: pl.Series) -> pl.DataFrame:
    """`KEYS` as text and the other columns as numbers, each null in the kinds that lack it."""
    breakdown = Breakdown(tables)
    size = {"conversations": [tables.count], "turns": [tables.turns.corpus.turn_count]}
    kinds = {
        "size": pl.DataFrame(size),
        "reasons": sums(tables.parts, "reason_id"),
        "themes": theme_sums(tables),
        "total": total_sums(tables),
        "days": breakdown.days,
        "pairs": breakdown.together,
        "codes": code_counts(tables, codes),
    }
    return pl.concat(
        (
            table.with_columns(pl.lit(kind).alias("kind")).select(
                pl.selectors.by_name(KEYS, require_all=False).cast(pl.String),
                pl.exclude(KEYS).cast(pl.Decimal(38, 0)),
            )
            for kind, table in kinds.items()
        ),
        how="diagonal",
    )


def whole_of(added: pl.DataFrame) -> Whole:
    size = _kind(added, "size")
    days = _kind(added, "days").select(
        pl.col("day").str.to_date("%Y-%m-%d"), "reason_id", pl.col(_DAYS).cast(pl.Int64)
    )
    pairs = _kind(added, "pairs").select(
        "reason_id", "with_reason_id", pl.col("conversations").cast(pl.Int64)
    )
    reasons, themes, total = (
        _kind(added, kind).drop(KEYS[2:]) for kind in ("reasons", "themes", "total")
    )
    return Whole(size["conversations"][0], size["turns"][0], reasons, themes, total, days, pairs)


def code_counts_of(added: pl.DataFrame) -> pl.DataFrame:
    """Batches may differ on a code's commonest spelling."""
    counts = _kind(added, "codes")
    return counts.group_by(tidy_codes(counts["code"]), "reason_id").agg(
        pl.col("conversations").sum().cast(pl.Int64)
    )


def _kind(added: pl.DataFrame, kind: str) -> pl.DataFrame:
    return added.filter(pl.col("kind") == kind).drop("kind").cast({pl.Decimal: pl.Int128})
