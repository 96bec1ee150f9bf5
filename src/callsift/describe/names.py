"""A short, distinct name for each group."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.encode import Encoder

_CANDIDATES = 8
_COHESION = 0.4
_MEANING = 1.5


def candidates(salient: pl.DataFrame) -> pl.DataFrame:
    """Each reason's best phrases with their `score`: salient words that are often said together."""
    words = salient.filter(~pl.col("key").str.contains(" ")).select(
        "reason", term="key", word_salience="salience", word_cover="cover"
    )
    repeated = (pl.col("cases") > 1) | (pl.col("size") < 5)
    return (
        salient.filter(repeated)
        .with_columns(term=pl.col("key").str.split(" ").list.unique())
        .filter(pl.col("term").list.len() == pl.col("key").str.count_matches(" ") + 1)
        .explode("term", empty_as_null=False)
        .join(words, on=["reason", "term"], how="left")
        .group_by("reason", "key")
        .agg(
            pl.col("text", "cover").first(),
            worth=pl.col("word_salience").sum(),
            widest=pl.col("word_cover").max(),
            length=pl.len(),
        )
        .with_columns(
            score=(
                pl.col("worth")
                * (pl.col("cover") / pl.col("widest")) ** _COHESION
                * pl.when(pl.col("length") == 1).then(0.6).otherwise(1)
            ).round(6)
        )
        .sort("reason", "score", "key", descending=[False, True, False])
        .group_by("reason", maintain_order=True)
        .head(_CANDIDATES)
    )


def choose_names(options: pl.DataFrame, centres: Floats, encoder: Encoder) -> list[str | None]:
    """The best scores choose first, so a name goes to the group that it fits best."""
    names: list[str | None] = [None] * len(centres)
    if options.is_empty():
        return names
    vectors = encoder.encode(options["text"].to_list())
    fit = np.einsum("ij,ij->i", vectors, centres[options["reason"].to_numpy()]).clip(0.05)
    ranked = options.with_columns(pl.col("score") * fit**_MEANING).sort(
        "score", descending=True, maintain_order=True
    )
    taken = set()
    for reason, key, text in ranked.select("reason", "key", "text").iter_rows():
        if names[reason] is None and key not in taken:
            names[reason] = text[0].upper() + text[1:]
            taken.add(key)
    return names
