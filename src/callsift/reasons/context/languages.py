"""Keeping language out of the reasons, though the turns of a conversation share it too."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from callsift.core.arrays import Floats, Ints
from callsift.text.language import shares_of
from callsift.text.language_names import ENGLISH
from callsift.text.tokens import positions

_NEAR = 0.99
_MOST_STRETCH = 2
_DOUBT = 200  # terms and pairs


@dataclass(frozen=True)
class Languages:
    codes: list[str]  # the main language first
    of_conversation: Ints  # a place in `codes`

    @classmethod
    def of(cls, spoken: pl.Series | None, count: int) -> Languages:
        if spoken is None:
            return cls([ENGLISH], np.zeros(count, np.int32))
        shares = shares_of(spoken)
        # English is the language that encoders and the word lists know best.
        codes = sorted(shares, key=lambda code: -shares[code] * (1 + (code == ENGLISH)))
        return cls(codes, positions(spoken, pl.Series(codes)))


def level(similarity: Floats, languages: Ints) -> None:
    """Stretches the similarities across languages, until near neighbours are as near as within."""
    members = [np.flatnonzero(languages == language) for language in np.unique(languages)]
    members = [rows for rows in members if len(rows) > 1]
    for one, other in combinations(members, 2):
        within = [
            np.quantile(similarity[np.ix_(rows, rows)][np.tri(len(rows), k=-1, dtype=bool)], _NEAR)
            for rows in (one, other)
        ]
        across = similarity[np.ix_(one, other)]
        across *= np.clip(np.mean(within) / max(np.quantile(across, _NEAR), 1e-3), 1, _MOST_STRETCH)
        similarity[np.ix_(one, other)], similarity[np.ix_(other, one)] = across, across.T


def even_weights(states: Ints, languages: Ints, sizes: Ints) -> Floats | None:
    """Weights for turns that give every state the same mix, so that a language favours none."""
    if not languages.any():
        return None
    said = np.zeros((states.max() + 2, languages.max() + 1))
    np.add.at(said, (states, languages), sizes)
    due = np.outer(said.sum(axis=1), said.sum(axis=0)) / max(said.sum(), 1)
    weights: Floats = ((due + _DOUBT) / (said + _DOUBT))[states, languages]
    return weights
