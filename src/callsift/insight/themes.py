"""The sizes of themes."""

import polars as pl

from callsift.insight.tables import DECIMALS, SHARE_DECIMALS, Tables


def theme_table(tables: Tables) -> pl.DataFrame:
    """A row for each theme, largest first. A conversation counts once in each of its themes."""
    counts = (
        tables.assignments.join(tables.reasons.select("reason_id", "theme_id"), on="reason_id")
        .group_by("theme_id")
        .agg(conversations=pl.col("conversation_id").n_unique())
    )
    minutes = pl.col("handle_minutes")
    return (
        tables.reasons.group_by("theme_id", maintain_order=True)
        .agg(
            pl.col("theme").first(),
            reasons=pl.len(),
            share=pl.col("share").sum().round(SHARE_DECIMALS),
            handle_minutes=pl.when(minutes.count() > 0).then(minutes.sum().round(DECIMALS)),
        )
        .join(counts, on="theme_id", how="left", maintain_order="left")
        .with_columns(pl.col("conversations").fill_null(0))
        .select("theme_id", "theme", "reasons", "conversations", "share", "handle_minutes")
        .sort("conversations", "share", descending=True, maintain_order=True)
    )
