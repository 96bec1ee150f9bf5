"""The context space: the directions in which turns agree with the turns around them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import linalg

from callsift.core.arrays import Floats, Ints, Sparse, lengths, summing, with_values
from callsift.core.threads import in_parallel

_RIDGE, _LEAST_SPREAD = 0.3, 0.3
_SHARPNESS = 0.6
_NUISANCE_PENALTY = 30
_ROUNDS = 4
_TRUSTED_PAIRS = 1_000


@dataclass(frozen=True)
class ContextSpace:
    """Greetings and identity checks land near 0, so a text's length says how telling it is.

    The fitted turns have a mean square length of 1.
    """

    directions: Floats
    origin: Floats
    trust: float  # 1 unless there were too few turns with context to learn from

    def vectors(self, subjects: Sparse) -> Floats:
        return subjects @ self.directions - self.origin

    def telling(self, vectors: Floats) -> Floats:
        return self.trust * lengths(vectors) + np.float32(1 - self.trust)


class SpaceLearner:
    """Solves for agreement between turns against their total variance, from sums alone.

    `nuisance` gives each turn a class, such as its speaker and its place in the conversation.
    Directions that tell these classes apart are left out.
    """

    def __init__(self, subjects: Sparse, nuisance: Ints) -> None:
        self._subjects = subjects
        turns, width = subjects.shape
        self._mean = (subjects.sum(axis=0) / turns).astype(np.float32)
        variance = _gram((subjects, np.full(turns, 1 / turns, np.float32)))
        variance -= np.outer(self._mean, self._mean)
        # Where all turns are alike, the ridge must still outweigh the rounding.
        spread = max(variance.trace(), _LEAST_SPREAD)
        variance.flat[:: width + 1] += _RIDGE * spread / max(width, 1) + 1e-6
        classes = summing(nuisance, int(nuisance.max()) + 1)
        sizes: Floats = classes.sum(axis=1)[:, None]
        shifts = (classes @ subjects).toarray() - sizes * self._mean
        shifts /= np.sqrt(np.maximum(sizes, 1) * turns)
        variance += _NUISANCE_PENALTY * shifts.T @ shifts
        self._root = linalg.cholesky(variance, lower=True, overwrite_a=True, check_finite=False)

    def learn(self, groups: Ints, width: int, random: np.random.Generator) -> ContextSpace:
        """The space in which different turns of one group agree."""
        sizes = np.bincount(groups)
        paired = int(sizes[sizes > 1].sum())
        width = min(width, len(self._mean) // 2)
        if not paired or not width:
            nothing = np.zeros((len(self._mean), 1), np.float32)
            return ContextSpace(nothing, np.zeros(1, np.float32), 0.0)
        agreement = self._agreement(groups, sizes) / paired
        # Subspace iteration. The shift keeps directions of disagreement from taking the lead.
        basis: Floats = random.standard_normal((len(self._mean), width + width // 4), np.float32)
        for round_ in range(_ROUNDS):
            basis = self._whitened(agreement, basis) + 0.03 * basis
            if round_ % 2:
                basis = linalg.qr(basis, mode="economic", check_finite=False)[0]
        strengths, turned = np.linalg.eigh(basis.T @ self._whitened(agreement, basis))
        directions = self._solve(basis @ turned[:, -width:], "T")
        directions = np.ascontiguousarray(directions * strengths[-width:].clip(0) ** _SHARPNESS)
        origin = self._mean @ directions
        some = self._subjects[:: len(groups) // 10_000 + 1] @ directions - origin
        scale = float(np.sqrt(np.mean(lengths(some) ** 2)))
        trust = min(paired / _TRUSTED_PAIRS, 1.0) if scale > 1e-4 else 0.0
        return ContextSpace(directions / max(scale, 1e-4), origin / max(scale, 1e-4), trust)

    def _agreement(self, groups: Ints, sizes: Ints) -> Floats:
        """Each turn times the mean of the others in its group, summed and centred."""
        weights = np.where(sizes > 1, 1 / np.maximum(sizes - 1, 1), 0).astype(np.float32)
        sums = summing(groups, len(sizes)) @ self._subjects
        products, own = in_parallel(_gram, [(sums, weights), (self._subjects, weights[groups])])
        products -= own
        paired = (sizes > 1)[groups].astype(np.float32)
        total = paired @ self._subjects
        products -= np.outer(total, total / paired.sum())
        return products

    def _whitened(self, agreement: Floats, basis: Floats) -> Floats:
        return self._solve(agreement @ self._solve(basis, "T"), "N")

    def _solve(self, right: Floats, transposed: Literal["N", "T"]) -> Floats:
        solved: Floats = linalg.solve_triangular(
            self._root, right, trans=transposed, lower=True, check_finite=False
        )
        return solved


def _gram(weighted: tuple[Sparse, Floats]) -> Floats:
    rows, weights = weighted
    by_column = rows.T.tocsr()
    return (with_values(by_column, by_column.data * weights[by_column.indices]) @ rows).toarray()
