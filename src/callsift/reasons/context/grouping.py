"""From many small clusters of segments to reasons, and from reasons to themes."""

from __future__ import annotations

from functools import partial

import numpy as np

from callsift.cluster.merging import Likeness, merge_groups
from callsift.core.arrays import Floats, Ints, Sparse, presence, summing, unit
from callsift.reasons.context.views import Views

_COMPARED_TERMS = 800
_DETAIL_TERMS = 4
_TERMS_PER_DETAIL = 8

# How related two groups are: the weights of four likenesses, which add up to 1.
_SCRIPT, _WORDS, _MEANING, _CONTEXT = 0.42, 0.19, 0.17, 0.22
# What else speaks for one reason.
_LINKS, _SIZE, _DOUBT = 0.75, 0.88, 1.3
_SIZE_FROM, _AMPLE_FROM = 1_600, 300  # with fewer segments than this, those count for less

_SAME_SCRIPT, _SAME_REASON, _SAME_THEME = 0.69, 0.96, 0.5


class Grouping:
    """Sums for each group of segments, from which any two groups can be compared.

    Segments of group -1 are left out. Merging adds up the sums, so an instance serves once.
    """

    def __init__(self, groups: Ints, views: Views, graph: Sparse) -> None:
        adding = summing(groups, int(groups.max()) + 1)
        words = views.words[:, :_COMPARED_TERMS]
        self._sizes: Floats = adding.sum(axis=1)
        self._total = float(self._sizes.sum())
        self._ample = min(self._total / _AMPLE_FROM, 1)
        self._uses = (adding @ presence(words)).toarray()
        self._words = (adding @ words).toarray()
        self._words -= np.outer(self._sizes / self._total, self._words.sum(axis=0))
        self._meanings = adding @ views.meaning
        self._contexts = adding @ views.context
        self._members = np.eye(len(self._sizes), dtype=np.float32)
        self._links = (adding @ graph @ adding.T).toarray()
        self._usual = np.maximum(self._uses.sum(axis=0), 1) / self._total
        self._weights = np.log(self._usual) ** 2
        # A short text has no script to go by: there, one word can be the whole difference.
        details = views.words.nnz / len(groups) / _TERMS_PER_DETAIL
        forgiven = np.clip(details - np.arange(min(_DETAIL_TERMS, len(self._usual))), 0, 1)
        self._forgiven = forgiven[::-1]

    def families(self) -> Ints:
        """Groups with one script: the same service, or a few services that are handled alike."""
        return self._merge(self._script, _SAME_SCRIPT)

    def reasons(self, families: Ints, count: int | None) -> Ints:
        """The reason of each group. With a count, merging goes on until that many are left."""
        likeness = partial(self._same_reason, families, np.bincount(families, self._sizes))
        return self._merge(likeness, -np.inf if count else _SAME_REASON, count or 1)

    def themes(self) -> Ints:
        return self._merge(self._same_theme, _SAME_THEME)

    def _merge(self, likeness: Likeness, threshold: float, fewest: int = 1) -> Ints:
        views = (self._uses, self._words, self._meanings, self._contexts)
        sums = [self._sizes, self._members, self._links, *views]
        return merge_groups(sums, likeness, threshold, fewest)

    def _same_reason(self, families: Ints, family_sizes: Ints, one: int, others: Ints) -> Floats:
        links = self._links.sum(axis=1) + 1e-9
        between = self._members[others] @ self._links[one] / np.minimum(links[one], links[others])
        kin = (families[others] == families[one]) * family_sizes[families[one]]
        larger = np.maximum(kin, np.maximum(self._sizes[one], self._sizes[others]))
        result: Floats = (
            self._same_theme(one, others)
            # Separate reasons have a gap between them, which few neighbour links cross.
            + _LINKS * between * self._ample
            # A large reason is cut into many clusters, and those differ only in details.
            + _SIZE * np.sqrt(np.minimum(larger / max(self._total, _SIZE_FROM), 0.25))
        )
        return result

    def _same_theme(self, one: int, others: Ints) -> Floats:
        # A few segments can be alike by chance, and must differ more to stay apart.
        doubt = _DOUBT * self._ample * (1 / self._sizes[one] + 1 / self._sizes[others])
        result: Floats = self._related(one, others) + doubt
        return result

    def _related(self, one: int, others: Ints) -> Floats:
        result: Floats = (
            _SCRIPT * self._script(one, others)
            + _WORDS * (unit(self._words[others]) @ unit(self._words[[one]])[0])
            + _MEANING * self._cosine(self._meanings, one, others)
            + _CONTEXT * self._cosine(self._contexts, one, others)
        )
        return result

    def _script(self, one: int, others: Ints) -> Floats:
        """1 less the groups' distance in the terms they use, relative to that from the usual.

        Sampling variance is taken out, so that small groups do not look different by chance. The
        terms that differ most are forgiven: a dish or a station is a detail, not a reason.
        """
        sizes = self._sizes[np.append(others, one), None]
        rates = self._uses[np.append(others, one)] / sizes
        noise = rates * (1 - rates) / np.maximum(sizes - 1, 1)
        own = ((rates - self._usual) ** 2 - noise) @ self._weights
        gaps = ((rates[:-1] - rates[-1]) ** 2 - noise[:-1] - noise[-1]) * self._weights
        widest = np.sort(gaps, axis=1)[:, gaps.shape[1] - len(self._forgiven) :]
        distance = gaps.sum(axis=1) - widest @ self._forgiven
        result: Floats = np.clip(1 - distance / np.maximum(own[:-1] + own[-1], 1e-6), -1, 1)
        return result

    def _cosine(self, sums: Floats, one: int, others: Ints) -> Floats:
        """The cosine of the groups' mean vectors, with each segment's own scatter taken out."""
        sizes = self._sizes
        squares = (np.einsum("ij,ij->i", sums, sums) - sizes) * sizes / np.maximum(sizes - 1, 1)
        size = np.sqrt(np.where(sizes > 1, np.maximum(squares, 0.05 * sizes**2), 1))
        result: Floats = np.clip(sums[others] @ sums[one] / size[others] / size[one], -1, 1)
        return result
