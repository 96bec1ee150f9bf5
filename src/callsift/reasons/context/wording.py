"""How each reason is worded, and what a turn's words therefore say about its reason."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from callsift.core.arrays import Floats, Ints, Sparse, summing

_SHARED = 0.5  # of a turn's words would be said whatever its reason
_SMOOTHING = 200
_RARE = 2
# Words are far from independent, so their evidence counts for much less than it claims.
_TEMPER = 0.3
_LONG_TURN = 60


@dataclass(frozen=True)
class Wording:
    """`counts` has a row for each reason, and a column for each term and pair."""

    counts: Sparse

    @classmethod
    def count(
        cls, phrases: Sparse, states: Ints, count: int, weights: Floats | None = None
    ) -> Wording:
        """Turns whose state is -1 are left out."""
        counts = summing(states, count, weights) @ phrases
        counts.sort_indices()
        return cls(counts)

    def evidence(self, phrases: Sparse, telling: Floats) -> Floats:
        """Log-likelihoods by turn and reason. Turns that tell little count for little."""
        places, table = self._table
        known: Sparse = sparse.csr_array(
            (phrases.data, places[phrases.indices], phrases.indptr), (len(telling), len(table))
        )
        damping = np.sqrt(_LONG_TURN / np.maximum(np.diff(phrases.indptr), _LONG_TURN))
        result: Floats = known @ table
        result *= (_TEMPER * np.minimum(telling, 1) * damping).astype(np.float32)[:, None]
        return result

    @cached_property
    def _table(self) -> tuple[Ints, Floats]:
        """Each column's row in a table of log ratios. Unseen columns share a last row of zeros."""
        totals: Floats = self.counts.sum(axis=0)
        seen = np.flatnonzero(totals >= (_RARE if totals.sum() > 10_000 else 1))
        places = np.full(len(totals), len(seen), np.int32)
        places[seen] = np.arange(len(seen))
        table = np.zeros((len(seen) + 1, self.counts.shape[0]), np.float32)
        ratios = self.counts.T.tocsr()[seen].toarray(out=table[:-1])
        sizes = ratios.sum(axis=0) + _SMOOTHING
        ratios *= (totals[seen].sum() / totals[seen])[:, None]
        ratios += _SMOOTHING
        ratios *= (1 - _SHARED) / sizes
        np.log(ratios + _SHARED, out=ratios)
        return places, table
