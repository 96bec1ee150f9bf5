"""A short, distinct name for each group."""

from __future__ import annotations

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.encode import Encoder

_CANDIDATES = 6
_COHESION = 0.4
_MEANING = 1.0
_SYNONYMS = 0.88


def candidates(salient: pl.DataFrame, *, broad: bool = False) -> pl.DataFrame:
    """Each reason's best phrases with their `score`: salient words that are often said together.

    A reason's name should say what is wanted. A `broad` one, for a theme, should be a subject.
    """
    words = salient.filter(~pl.col("key").str.contains(" ")).select(
        "reason", term="key", word_salience="salience", word_cover="cover"
    )
    length, acts = pl.col("length"), pl.col("acts")
    form = (
        0.6**length * (1 - acts / 2)
        if broad
        else pl.when(length == 1).then(0.5).otherwise(1 + acts / 2)
    )
    # A word that few of the cases have, as in "expensive restaurant", would misname the rest.
    fair = (pl.col("narrowest") / pl.col("widest") * 2 + acts).clip(0.1, 1)
    together = (pl.col("cover") / pl.col("widest")) ** _COHESION
    score = pl.col("worth") * together * fair * form * (0.3 + pl.col("whole"))
    return (
        salient.filter((pl.col("cases") > 1) | (pl.col("size") < 5))
        .with_columns(term=pl.col("key").str.split(" ").list.unique())
        .filter(pl.col("term").list.len() == pl.col("key").str.count_matches(" ") + 1)
        .explode("term", empty_as_null=False)
        .join(words, on=["reason", "term"], how="left")
        .group_by("reason", "key")
        .agg(
            pl.col("text", "cover", "whole", "acts").first(),
            worth=pl.col("word_salience").sum(),
            widest=pl.col("word_cover").max(),
            narrowest=pl.col("word_cover").min(),
            length=pl.len(),
        )
        .select("reason", "key", "text", score=score.round(6))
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
    scores = options["score"].to_numpy() * fit**_MEANING
    rows = options.select("reason", "key", "text").rows()
    taken: dict[str, int] = {}
    for at in np.argsort(-scores, kind="stable"):
        reason, key, text = rows[at]
        echoes = (vectors[list(taken.values())] @ vectors[at] > _SYNONYMS).any()
        if names[reason] is None and key not in taken and not echoes:
            names[reason] = text[0].upper() + text[1:]
            taken[key] = at
    return names
