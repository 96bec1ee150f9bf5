"""From many small clusters of segments to reasons, and from reasons to themes."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from callsift.cluster.merging import merge_groups
from callsift.core.arrays import Floats, Ints, Sparse, summing, unit
from callsift.reasons.context.views import Views

_SCRIPT_TERMS = 800
_DETAIL_TERMS = 4
_TERMS_PER_DETAIL = 8
_WORDS = 0.19
_MEANING = 0.17
_CONTEXT = 0.22
_LINKS = 0.75
_SIZE = 0.88
_FULL_SIZE = 1_600
_DOUBT = 1.3
_DOUBT_FROM = 300
_SAME_SCRIPT = 0.72
_SAME_REASON = 0.96
_SAME_THEME = 0.44


class Grouping:
    """Sums for each group of segments, from which any two groups can be compared.

    Groups of -1 are left out. An instance serves for one merge.
    """

    def __init__(self, groups: Ints, views: Views, graph: Sparse) -> None:
        script = views.script
        adding = summing(groups, int(groups.max()) + 1)
        self._sizes = adding.sum(axis=1)
        self._total = float(self._sizes.sum())
        self._terms = (adding @ script[:, :_SCRIPT_TERMS]).toarray()
        self._words = (adding @ views.words[:, :_SCRIPT_TERMS]).toarray()
        self._words -= np.outer(self._sizes / self._total, self._words.sum(axis=0))
        self._meanings = adding @ views.meaning
        self._contexts = adding @ views.context
        self._members = np.eye(len(self._sizes), dtype=np.float32)
        self._links = (adding @ graph @ adding.T).toarray()
        self._usual = np.maximum(self._terms.sum(axis=0), 1) / self._total
        self._weights = np.log(self._usual) ** 2
        # A short text has no script to go by: there, one word can be the whole difference.
        details = script.nnz / script.shape[0] / _TERMS_PER_DETAIL
        forgiven = np.clip(details - np.arange(min(_DETAIL_TERMS, len(self._usual))), 0, 1)
        self._forgiven = forgiven[::-1]

    def families(self) -> Ints:
        """Groups with one script: the same service, or a few services that are handled alike."""
        return merge_groups(self._sums, self._script, _SAME_SCRIPT)

    def reasons(self, families: Ints, count: int | None) -> Ints:
        """The reason of each group. With a count, merging goes on until that many are left."""
        likeness = partial(self._same_reason, families, np.bincount(families, self._sizes))
        return merge_groups(self._sums, likeness, -np.inf if count else _SAME_REASON, count or 1)

    def themes(self) -> Ints:
        return merge_groups(self._sums, self._related, _SAME_THEME)

    @property
    def _sums(self) -> list[NDArray[Any]]:
        return [
            self._sizes,
            self._terms,
            self._words,
            self._meanings,
            self._contexts,
            self._members,
            self._links,
        ]

    def _same_reason(
        self, families: Ints, family_sizes: NDArray[Any], one: int, others: Ints
    ) -> NDArray[Any]:
        links = self._links.sum(axis=1) + 1e-9
        between = self._members[others] @ self._links[one] / np.minimum(links[one], links[others])
        kin = (families[others] == families[one]) * family_sizes[families[one]]
        larger = np.maximum(kin, np.maximum(self._sizes[one], self._sizes[others]))
        larger /= max(self._total, _FULL_SIZE)
        result: NDArray[Any] = (
            self._related(one, others)
            # Separate reasons have a gap between them, which few neighbour links cross.
            + _LINKS * between
            # A large reason is cut into many clusters, and those differ only in details.
            + _SIZE * np.sqrt(np.minimum(larger, 0.25))
            # A few segments can be alike by chance, and must differ more to stay apart.
            + min(self._total / _DOUBT_FROM, 1) * _DOUBT * (1 / self._sizes[one] + 1 / self._sizes[others])
        )
        return result

    def _related(self, one: int, others: Ints) -> NDArray[Any]:
        return (
            (1 - _WORDS - _MEANING - _CONTEXT) * self._script(one, others)
            + _WORDS * (unit(self._words[others]) @ unit(self._words[[one]])[0])
            + _MEANING * self._cosine(self._meanings, one, others)
            + _CONTEXT * self._cosine(self._contexts, one, others)
        )

    def _script(self, one: int, others: Ints) -> NDArray[Any]:
        """1 less the groups' distance in words, relative to their distance from the usual.

        Sampling variance is taken out, so that small groups do not look different by chance. The
        words that differ most are forgiven: a dish or a station is a detail, not a reason.
        """
        sizes = self._sizes[np.append(others, one), None]
        rates = self._terms[np.append(others, one)] / sizes
        noise = rates * (1 - rates) / np.maximum(sizes - 1, 1)
        own = ((rates - self._usual) ** 2 - noise) @ self._weights
        gaps = ((rates[:-1] - rates[-1]) ** 2 - noise[:-1] - noise[-1]) * self._weights
        widest = np.sort(gaps, axis=1)[:, gaps.shape[1] - len(self._forgiven) :]
        distance = gaps.sum(axis=1) - widest @ self._forgiven
        return np.clip(1 - distance / np.maximum(own[:-1] + own[-1], 1e-6), -1, 1)

    def _cosine(self, sums: Floats, one: int, others: Ints) -> NDArray[Any]:
        """The cosine of the groups' mean vectors, with each segment's own scatter taken out."""
        sizes = self._sizes
        squares = (np.einsum("ij,ij->i", sums, sums) - sizes) * sizes / np.maximum(sizes - 1, 1)
        size = np.sqrt(np.where(sizes > 1, np.maximum(squares, 0.05 * sizes**2), 1))
        return np.clip(sums[others] @ sums[one] / size[others] / size[one], -1, 1)
