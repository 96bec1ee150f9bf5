"""From labelled turns to reasons with ids, names, themes and key utterances."""

import numpy as np
import polars as pl

from callsift.core.arrays import Ints, summing, unit
from callsift.core.result import Reason
from callsift.describe import key_utterances
from callsift.describe.names import candidates, choose_names
from callsift.describe.openings import Openings
from callsift.describe.phrases import phrases
from callsift.describe.salience import salience
from callsift.encode import Encoder


def describe_reasons(
    turns: pl.DataFrame, turn_reasons: Ints, themes: Ints, encoder: Encoder
) -> list[Reason]:
    """`themes` has each reason's theme. The first conversations of each reason speak for it."""
    count = len(themes)
    if not count:
        return []
    openings = Openings.of(turns, turn_reasons)
    said = phrases(openings.words)
    salient = salience(said, openings.sentences)
    listed = key_utterances.shortlist(openings, salient)
    vectors = encoder.encode(listed["text"].to_list())
    owners = listed["reason"].to_numpy()
    centres = unit(summing(owners, count) @ vectors)
    names = choose_names(candidates(salient), centres, encoder)

    to_theme = pl.lit(pl.Series(themes, dtype=pl.Int64)).gather(pl.col("reason")).alias("reason")
    by_theme = salience(said.with_columns(to_theme), openings.sentences.with_columns(to_theme))
    theme_centres = unit(summing(themes, int(themes.max()) + 1) @ centres)
    theme_names = choose_names(candidates(by_theme, broad=True), theme_centres, encoder)
    alone = np.bincount(themes) == 1
    return [
        Reason(
            f"r{at + 1}",
            names[at] or f"Reason {at + 1}",
            f"t{theme + 1}",
            (names[at] if alone[theme] else theme_names[theme]) or f"Theme {theme + 1}",
            key_utterances.varied(listed.filter(owners == at), vectors[owners == at]),
        )
        for at, theme in enumerate(themes)
    ]
