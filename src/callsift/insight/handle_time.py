"""How long each conversation took."""

import polars as pl

from callsift.core.corpus import Corpus

IDLE_CAP_MINUTES = 5


def handle_minutes(corpus: Corpus) -> pl.Series:
    """For each conversation: the export's own figure, else its turns' span, else null."""
    given = pl.col("handle_seconds")
    seconds = pl.coalesce(pl.when(given.is_finite() & (given >= 0)).then(given), "active_seconds")
    return (
        corpus.conversations.with_row_index("conversation")
        .join(_active_seconds(corpus.turns), on="conversation", how="left", maintain_order="left")
        .select(handle_minutes=seconds / 60)
        .to_series()
    )


def _active_seconds(turns: pl.DataFrame) -> pl.DataFrame:
    """From the first time to the last, less the part of each silence that is over the cap."""
    # Turns of a call overlap, so a silence begins only when every earlier turn has ended.
    silence = pl.col("start") - pl.col("end").cum_max().shift()
    idle = (silence - 60 * IDLE_CAP_MINUTES).clip(lower_bound=0).sum()
    return (
        turns.select(
            "conversation", start=pl.coalesce("start", "end"), end=pl.max_horizontal("start", "end")
        )
        .filter(pl.col("start").is_finite(), pl.col("end").is_finite())
        .sort("conversation", "start", "end")
        .group_by("conversation")
        .agg(active_seconds=pl.col("end").max() - pl.col("start").min() - idle)
        .filter(pl.col("active_seconds") > 0)  # a single moment says nothing about length
    )
