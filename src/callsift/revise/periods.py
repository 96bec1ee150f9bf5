"""Samples of two periods, and the cases among them that are worth comparing pair by pair.

That takes a few thousand cases at most, among which a rare reason has too few. So large periods
give a wider sample, from which both bring in all their cases that lie around a new word.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse, special

from callsift.core.arrays import Flags, Floats, Ints, Sparse, presence
from callsift.core.threads import in_parallel
from callsift.revise.cases import Cases, HeldCases
from callsift.revise.sorter import Features
from callsift.revise.two_samples import FEWEST

_EARLIER, _NEW, _MOST_CASES = 2_500, 3_000, 3_500  # conversations, and cases of either period
_NARROWEST, _WIDEST, _MOST_BYTES = 2, 10, 24_000_000
_BATCH_TURNS = 40_000
_CHANCE, _GROWTH, _COMMON = 1e-4, 4, 0.03  # of a new word
_PLACES, _AROUND, _MOST_AROUND = 20, 3, 240
_MOST_BROUGHT = 1_600
_STRAY = 0.1  # the part of a case that a new word or two can make


@dataclass(frozen=True)
class Before:
    """The widest sample of the earlier period, and the keys of all its conversations."""

    sample: HeldCases
    keys: NDArray[np.uint64]

    @classmethod
    def of(cls, cases: Cases) -> Before:
        return cls(cases.take(_widest(cases, _EARLIER)), cases.corpus.keys)


@dataclass(frozen=True)
class Periods:
    """A row for each sampled case, the earlier period's first."""

    new: HeldCases
    features: Features
    rows: Sparse
    reasons: Ints
    is_new: Flags
    unseen: Flags  # new, and not a conversation that the earlier period had too
    compared: Flags

    @classmethod
    def of(cls, earlier: Before, later: Cases) -> Periods | None:
        """None if the later period has nothing that the earlier one lacks."""
        old_rows, new_rows = np.arange(len(earlier.sample.corpus)), _widest(later, _NEW)
        if not len(old_rows) or not len(new_rows):
            return None
        usual = _usual(earlier.sample, old_rows, _EARLIER), _usual(later, new_rows, _NEW)
        # Both are widened alike, so that the cases brought in are in the proportion of the rest.
        width = min(len(old_rows) / usual[0], len(new_rows) / usual[1])
        width = width if width >= _NARROWEST else 1
        old_rows, new_rows = old_rows[: int(width * usual[0])], new_rows[: int(width * usual[1])]
        unseen = (
            ~pl.Series(later.corpus.keys[new_rows])
            .is_in(pl.Series(earlier.keys).implode())
            .to_numpy()
        )
        if not unseen.any():
            return None
        old, new = earlier.sample.take(old_rows), later.take(new_rows)
        bags = [in_parallel(lambda it: it.bag, side.batches(_BATCH_TURNS)) for side in (old, new)]
        is_new = np.arange(len(old) + len(new)) >= len(old)
        keys, counts = Features.counted([*bags[0], *bags[1]])
        novel = np.zeros(len(keys), np.bool_)
        if width > 1:
            known, before = Features.counted(bags[0])
            after = counts.copy()
            after[np.searchsorted(keys, known)] -= before
            novel = _novel(counts - after, after, len(old), len(new))
        features = Features.among(keys, counts, len(is_new), novel)
        rows = sparse.vstack(in_parallel(features.rows, [*bags[0], *bags[1]]), format="csr")
        places = np.append(np.arange(len(old)) / len(old), np.arange(len(new)) / len(new))
        compared: Flags = places < 1 / (width * _NARROWEST if width > 1 else 1)
        unseen = np.append(np.zeros(len(old), np.bool_), unseen[new.conversations])
        compared |= _around(rows, np.searchsorted(features.keys, keys[novel]), unseen)
        reasons = np.append(old.reasons, new.reasons)
        return cls(new, features, rows, reasons, is_new, unseen, compared)


def _usual(cases: Cases, order: Ints, most: int) -> int:
    """How many of these conversations can all be compared."""
    return max(
        int((np.bincount(cases.conversations)[order[:most]].cumsum() <= _MOST_CASES).sum()), 1
    )


def _widest(cases: Cases, most: int) -> Ints:
    order = cases.corpus.sample_rows(cases.corpus.turn_count, 0)
    usual = _usual(cases, order, most)
    order = order[: usual * _WIDEST]
    return order[: max(usual, (cases.corpus.sizes[order].cumsum() <= _MOST_BYTES).sum())]


def _novel(before: Ints, after: Ints, earlier: int, later: int) -> Flags:
    """The features that the later period has far more often. Common ones need no search."""
    novel: Flags = (after / later > _GROWTH * before / earlier) & (after < _COMMON * later)
    both, part = (before + after)[novel], later / (earlier + later)
    novel[novel] = special.bdtrc(after[novel] - 1, both, part) < _CHANCE
    return novel


def _around(rows: Sparse, columns: Ints, unseen: Flags) -> Flags:
    """The cases, of either period alike, that are nearest to those that share a novel feature."""
    novel = rows[:, columns]
    having = presence(novel).T.tocsr()
    mean: Floats = rows.mean(axis=0)
    # A new name or misspelling comes alone, where a new reason brings many new words at once.
    weights = unseen * ((novel * novel).sum(axis=1) - _STRAY).clip(0)
    brought = np.zeros(len(unseen), np.bool_)
    for _ in range(_PLACES * bool(len(columns))):
        members = having[[(having @ weights).argmax()]].toarray()[0] * weights
        if np.count_nonzero(members) < FEWEST or brought.sum() >= _MOST_BROUGHT:
            break
        closeness = rows @ (members @ rows / members.sum() - mean)
        count = min(_AROUND * np.count_nonzero(members), _MOST_AROUND)
        nearest = np.argsort(-closeness, kind="stable")[:count]
        brought[nearest] = True
        weights[nearest] = weights[members > 0] = 0
    return brought
