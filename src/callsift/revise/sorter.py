"""A frozen linear classifier of cases by their words. It needs no encoder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from callsift.core.arrays import Flags, Floats, Ints, Sparse, one_hot
from callsift.revise.cases import Bag, HeldCases

_MOST_FEATURES = 30_000
_FREQUENT = 0.02
_RIDGE = 0.5
_LOWEST_FLOOR = 0.15
_PART_WEIGHTS = np.sqrt([0.85, 0.15])  # all that is said, and the request


@dataclass(frozen=True)
class Features:
    """The features that are known, sorted, and the rarity of each."""

    keys: NDArray[np.uint32]
    rarity: Floats

    @classmethod
    def fit(cls, bag: Bag) -> Features:
        return cls.among(*cls.counted([bag]), len(bag.sizes))

    @staticmethod
    def counted(bags: Sequence[Bag]) -> tuple[NDArray[np.uint32], Ints]:
        return np.unique(np.concatenate([bag.keys for bag in bags]), return_counts=True)

    @classmethod
    def among(
        cls, keys: NDArray[np.uint32], counts: Ints, cases: int, needed: Flags | bool = False
    ) -> Features:
        """The commonest, and those that are `needed`."""
        kept = np.zeros(len(keys), np.bool_)
        kept[np.argsort(-counts, kind="stable")[:_MOST_FEATURES]] = True
        kept = kept & (counts > (cases > 50)) | needed
        return cls(keys[kept], np.log1p(cases / counts[kept]).astype(np.float32))

    def rows(self, bag: Bag) -> Sparse:
        count, keys = len(bag.sizes), bag.keys
        owners = np.repeat(np.arange(count), bag.sizes)
        columns = np.searchsorted(self.keys, keys)
        known = np.append(self.keys, np.uint32(0))[columns] == keys
        owners, columns, parts = owners[known], columns[known], keys[known] & 1
        values = self.rarity[columns]
        sizes = np.sqrt(np.bincount(2 * owners + parts, values**2))
        values = (values * _PART_WEIGHTS[parts] / sizes[2 * owners + parts]).astype(np.float32)
        starts = np.searchsorted(owners, np.arange(count + 1)).astype(np.int32)
        return sparse.csr_array((values, columns.astype(np.int32), starts), (count, len(self.keys)))


def likeness(rows: Sparse) -> Floats:
    """The cosine of each pair of rows. A dense product is quicker for the frequent features."""
    frequent = np.bincount(rows.indices, minlength=rows.shape[1]) > _FREQUENT * rows.shape[0]
    dense, rare = rows[:, frequent].toarray(), rows[:, ~frequent]
    result: Floats = (rare @ rare.T).toarray()
    result += dense @ dense.T
    return result


class Ridge:
    """Kernel ridge regression, from how alike each pair of cases is."""

    def __init__(self, alike: Floats) -> None:
        ridged = alike + np.float32(_RIDGE) * np.eye(len(alike), dtype=np.float32)
        self.inverse: Floats = linalg.inv(ridged, overwrite_a=True, check_finite=False)

    def unseen(self, wanted: Floats) -> Floats:
        """Each case's scores had it been left out, which is what a new case can expect."""
        result: Floats = wanted - self.inverse @ wanted / self.inverse.diagonal()[:, None]
        return result


@dataclass(frozen=True)
class Sorter:
    """Gives a case the target with the best score, if that is above the target's floor."""

    features: Features
    weights: Floats
    floors: Floats
    targets: Ints

    @classmethod
    def fit(cls, features: Features, rows: Sparse, classes: Ints, targets: Ints) -> Sorter:
        """`classes` are positions in `targets`, or -1 for a case that should stay where it is."""
        wanted, ridge = one_hot(classes, len(targets)), Ridge(likeness(rows))
        floors = np.zeros(len(targets), np.float32)
        if (classes < 0).any():
            unseen = ridge.unseen(wanted)
            floors[:] = [_best_floor(*pair) for pair in zip(unseen.T, wanted.T, strict=True)]
        weights = np.asarray(rows.T @ (ridge.inverse @ wanted), np.float32)
        return cls(features, weights, floors, targets)

    def sort(self, cases: HeldCases) -> tuple[Ints, Floats]:
        """Each case's reason afterwards, and its score."""
        best, top = self._best(self.features.rows(cases.bag))
        return np.where(top > self.floors[best], self.targets[best], cases.reasons), top

    def taken(self, rows: Sparse) -> Ints:
        """Each row's position in `targets`, or -1."""
        best, top = self._best(rows)
        return np.where(top > self.floors[best], best, -1)

    def sparing(self, rows: Sparse, allowed: Ints) -> Sorter:
        """With floors so high that each target takes no more of these rows than it is allowed."""
        scores = -np.sort(-(rows @ self.weights), axis=0)
        return replace(
            self, floors=np.maximum(self.floors, scores[allowed, np.arange(len(allowed))])
        )

    def only(self, kept: Flags) -> Sorter:
        return Sorter(self.features, self.weights[:, kept], self.floors[kept], self.targets[kept])

    def _best(self, rows: Sparse) -> tuple[Ints, Floats]:
        scores = rows @ self.weights
        best = (scores - self.floors).argmax(axis=1)
        return best, scores[np.arange(len(best)), best]

    def to_arrays(self) -> list[NDArray[Any]]:
        return [self.features.keys, self.features.rarity, self.weights, self.floors, self.targets]

    @classmethod
    def from_arrays(cls, keys: NDArray[Any], rarity: Floats, *rest: NDArray[Any]) -> Sorter:
        return cls(Features(keys, rarity), *rest)


def _best_floor(scores: Floats, wanted: Floats) -> float:
    """The floor with the best F1."""
    order = np.argsort(-scores, kind="stable")
    last = int((np.cumsum(wanted[order]) / (np.arange(len(order)) + 1 + wanted.sum())).argmax())
    return max(float(scores[order[last : last + 2]].mean()), _LOWEST_FLOOR)
