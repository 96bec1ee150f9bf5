"""Spending the encoder on unfamiliar wording, and predicting the other vectors from their words."""

from collections.abc import Sequence

import numpy as np

from callsift.core.arrays import Floats, Ints, Sparse, presence
from callsift.core.threads import in_parallel

_ALWAYS = 220_000  # characters, or some 4,000 sentences
_SHARE = 0.25
_OVERHEAD = 8  # the encoder's markers cost as much as this many characters
_ROUNDS = (0.3, 0.6, 0.8, 1.0)
_COMMON = 0.03
_STRIP = 1024
_RIDGE, _STEPS, _COLUMNS = 0.3, 10, 48


def worth_encoding(texts: Sequence[str], wording: Sparse, languages: float) -> Ints:
    """Rows, beginning with a fair draw. Each later round takes those least like the ones before.

    Words predict nothing across languages, so each has a budget.
    """
    costs = np.array([len(text) + _OVERHEAD for text in texts])
    budget = max(_ALWAYS * languages, _SHARE * costs.sum())
    order = np.arange(len(texts))
    if costs.sum() <= budget:
        return order
    telling, taken = _telling(wording), 0
    likeness = np.zeros(len(texts), np.float32)
    for share in _ROUNDS:
        before, taken = taken, int(np.searchsorted(costs[order].cumsum(), share * budget)) + 1
        rest = order[taken:]
        if share < 1 and taken > before:
            new = _likeness(telling[rest], telling[order[before:taken]])
            likeness[rest] = np.maximum(likeness[rest], new)
            worth = (1 - likeness[rest]) ** 2 / np.sqrt(costs[rest])
            order[taken:] = rest[np.argsort(-worth, kind="stable")]
    return order[:taken]


def word_vectors(wording: Sparse, vectors: Floats) -> Floats:
    """A row for each column of `wording`, by ridge regression with conjugate gradients."""
    transposed = wording.T.tocsr()

    def solve(start: int) -> Floats:
        rest = vectors[:, start : start + _COLUMNS].copy()
        found, direction, size = np.zeros_like(rest), rest.copy(), (rest**2).sum(axis=0) + 1e-12
        for _ in range(_STEPS):
            change = wording @ (transposed @ direction) + _RIDGE * direction
            step = size / ((direction * change).sum(axis=0) + 1e-12)
            found += step * direction
            rest -= step * change
            before, size = size, (rest**2).sum(axis=0) + 1e-12
            direction = rest + size / before * direction
        solved: Floats = transposed @ found
        return solved

    return np.hstack(in_parallel(solve, range(0, vectors.shape[1], _COLUMNS)))


def _telling(wording: Sparse) -> Sparse:
    """Without the commonest words, which would link nearly every pair of sentences."""
    return wording[:, presence(wording).sum(axis=0) < _COMMON * wording.shape[0]]


def _likeness(rows: Sparse, others: Sparse) -> Floats:
    columns = others.T.tocsr()
    strips = in_parallel(
        lambda start: (rows[start : start + _STRIP] @ columns).max(axis=1).toarray(),
        range(0, rows.shape[0], _STRIP),
    )
    return np.concatenate([np.zeros(0, np.float32), *strips])
