"""How well each phrase stands for a group."""

import polars as pl


def salience(phrases: pl.DataFrame, cases: pl.DataFrame) -> pl.DataFrame:
    """For each `reason` and `key`: its commonest `text`, its `cases`, `cover` and `salience`.

    `cover` is the share of the reason's cases that use the phrase, weighted by where they do.
    `salience` is the part of that which the other reasons do not share.
    """
    sizes = cases.group_by("reason").agg(size=pl.col("case").n_unique())
    # Whole numbers add up to the same in any order.
    used = phrases.group_by("reason", "key", "case").agg(
        weight=(pl.col("weight").max() * 1000).cast(pl.Int64)
    )
    forms = (
        phrases.group_by("reason", "key", "text")
        .len()
        .sort("len", "text", descending=[True, False])
        .unique(["reason", "key"], keep="first")
    )
    cover = pl.col("cover")
    elsewhere = (cover.sum().over("key") - cover) / max(sizes.height - 1, 1)
    return (
        used.group_by("reason", "key")
        .agg(pl.col("weight").sum(), cases=pl.len())
        .join(sizes, on="reason")
        .with_columns(cover=pl.col("weight") // pl.col("size"))
        .with_columns(salience=cover**2 / (cover + 3 * elsewhere + 1) / 1000, cover=cover / 1000)
        .join(forms, on=["reason", "key"])
        .select("reason", "key", "text", "cases", "size", "cover", "salience")
    )
