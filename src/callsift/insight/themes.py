"""The figures of themes, and of the export as a whole."""

from typing import Any

import polars as pl

from callsift.insight.figures import figures, sums
from callsift.insight.tables import Tables

_ALL = "all"


def theme_table(tables: Tables) -> pl.DataFrame:
    """A row for each theme, largest first. A conversation counts once in each of its themes."""
    themes = tables.reasons.group_by("theme_id", maintain_order=True).agg(
        pl.col("theme").first(), reasons=pl.len()
    )
    summed = tables.whole.themes if tables.whole else theme_sums(tables)
    return themes.hstack(figures(summed, themes["theme_id"], tables.count, tables.costing)).sort(
        "conversations", "share", descending=True, maintain_order=True
    )


def totals(tables: Tables) -> dict[str, Any]:
    """The figures that each reason has, for all conversations together."""
    summed = tables.whole.total if tables.whole else total_sums(tables)
    return figures(summed, pl.Series([_ALL]), tables.count, tables.costing).row(0, named=True)


def theme_sums(tables: Tables) -> pl.DataFrame:
    whole = pl.col("minutes", "cost", "source", "doubt").first()
    theme = pl.col("reason_id").replace_strict(*tables.reasons["reason_id", "theme_id"])
    runs = tables.part_runs()
    grouped = (run.group_by("conversation", theme_id=theme) for run in runs)
    shares = pl.col("share").sum().round(12)
    summed = pl.concat(sums(it.agg(shares, whole), "theme_id") for it in grouped)
    return summed.group_by("group").sum()


def total_sums(tables: Tables) -> pl.DataFrame:
    firsts = tables.parts.filter(pl.col("conversation").diff().ne_missing(0))
    return sums(firsts.with_columns(share=1.0, group=pl.lit(_ALL)), "group")
