"""Learning classes for a sample of cases from a few whose class is known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import special

from callsift.core.arrays import Flags, Floats, Ints, Sparse, centred_unit, one_hot
from callsift.core.encoder import Encoder
from callsift.revise.cases import HeldCases
from callsift.revise.sorter import Features, Ridge, Sorter, likeness
from callsift.revise.steps import numbers

_MEANING = 0.25  # beside the words
_REQUEST_LENGTH = 300
_ROUNDS = 4
_SOFTNESS = 0.05
_BALANCE = 0.3


@dataclass(frozen=True)
class Lesson:
    """Some cases, as a sorter sees them and as the encoder does."""

    features: Features
    rows: Sparse
    reasons: Ints
    requests: pl.Series
    encoder: Encoder

    @classmethod
    def of(cls, cases: HeldCases, encoder: Encoder, chosen: Flags | slice = slice(None)) -> Lesson:
        features, places = Features.fit(cases.bag), np.arange(len(cases))[chosen]
        requests = cases.requests().gather(places).str.slice(0, _REQUEST_LENGTH)
        return cls(
            features, features.rows(cases.bag)[places], cases.reasons[places], requests, encoder
        )

    def __len__(self) -> int:
        return len(self.reasons)

    @cached_property
    def alike(self) -> Floats:
        meanings = centred_unit(self.encoder.encode(self.requests.to_list()))
        meanings[(self.requests == "").to_numpy()] = 0
        result: Floats = (1 - _MEANING) * likeness(self.rows) + _MEANING * (meanings @ meanings.T)
        return result

    def first_scores(self, seeds: Ints, count: int) -> Floats:
        """Each case's score for each class, from the seeds alone. -1 is no seed."""
        known = np.flatnonzero(seeds >= 0)
        ridge, wanted = Ridge(self.alike[np.ix_(known, known)]), one_hot(seeds[known], count)
        scores: Floats = self.alike[:, known] @ (ridge.inverse @ wanted)
        scores[known] = ridge.unseen(wanted)
        return scores

    def spread(self, scores: Floats, seeds: Ints, trust: Floats | float) -> Ints:
        """Self-training in which no case votes for itself. A seed's class gets `trust` added."""
        ridge = Ridge(self.alike)
        given = one_hot(seeds, scores.shape[1]) * np.reshape(trust, (-1, 1)).astype(np.float32)
        for _ in range(_ROUNDS):
            scale = max(float(scores.max(axis=1).mean()), 1e-6)
            votes = special.softmax((scores / scale + given) / _SOFTNESS, axis=1)
            votes *= votes.max(axis=1, keepdims=True)
            # Without this, large classes swallow their small neighbours.
            sizes = votes.sum(axis=0) + 1
            scores = ridge.unseen(votes.astype(np.float32)) / (sizes / sizes.mean()) ** _BALANCE
        result: Ints = (scores / max(scores.max(axis=1).mean(), 1e-6) + given).argmax(axis=1)
        return result

    def sorter(
        self, classes: Ints, targets: Sequence[str], taught: Flags | slice = slice(None)
    ) -> Sorter:
        return Sorter.fit(self.features, self.rows[taught], classes, numbers(targets))
