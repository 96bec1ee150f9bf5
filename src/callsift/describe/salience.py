"""How well each phrase stands for a group."""

import polars as pl

# Weights are counted in thousandths, as whole numbers add up to the same in any order.
_GRAIN = 1000
_RIVAL = 0.3


def salience(phrases: pl.DataFrame, cases: pl.DataFrame) -> pl.DataFrame:
    """A row for each `reason` and `key`, with its commonest `text`.

    `cover` is the share of the reason's cases that use the phrase, weighted by where they do.
    `salience` is the part of that which the other reasons do not share. `cases` and `size` count
    the cases with the phrase and all of them. The flags become shares of its uses.
    """
    sizes = cases.group_by("reason").agg(size=pl.col("case").n_unique())
    used = phrases.group_by("reason", "key", "case").agg(
        weight=(pl.col("weight").max() * _GRAIN).cast(pl.Int64)
    )
    forms = (
        phrases.group_by("reason", "key", "text")
        .agg(pl.col("whole", "acts", "noun").mean(), uses=pl.len())
        .sort("uses", "text", descending=[True, False])
        .unique(["reason", "key"], keep="first")
    )
    cover = pl.col("cover")
    others = cover.sum().over("key") - cover
    rival = pl.min_horizontal(others, cover.max().over("key"))
    elsewhere = 3 * others / max(sizes.height - 1, 1) + _RIVAL * rival
    return (
        used.group_by("reason", "key")
        .agg(pl.col("weight").sum(), cases=pl.len())
        .join(sizes, on="reason")
        .with_columns(cover=pl.col("weight") // pl.col("size") + 1)
        .with_columns(salience=cover**2 / (cover + elsewhere) / _GRAIN, cover=cover / _GRAIN)
        .join(forms, on=["reason", "key"])
        .drop("weight", "uses")
    )
