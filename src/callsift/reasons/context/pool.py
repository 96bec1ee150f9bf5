"""What a model makes of the pool, a fair draw several times the size of its sample."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from callsift.core.arrays import Floats, Ints, Sparse, presence, summing
from callsift.core.corpus import Corpus
from callsift.core.result import OTHER
from callsift.core.threads import in_order
from callsift.reasons.context.model import ContextModel
from callsift.reasons.context.order import priors
from callsift.reasons.context.segments import Segments
from callsift.reasons.context.wording import Wording
from callsift.text.tokens import Tokens

FEW = 0.0006  # of the pool: a rarer term is a typo, and a rarer reason one caller's own
_BATCH_TURNS, _BATCHES_AT_ONCE = 20_000, 2


@dataclass(frozen=True)
class Survey:
    """A state is a reason, or the last one, `other`. A matter is one state of one conversation."""

    model: ContextModel
    segments: Segments
    counts: Sparse  # of phrases, for each state
    matters: Sparse  # whether it has each term of substance
    owners: Ints  # for each matter
    states: Ints  # for each matter

    @classmethod
    def of(cls, model: ContextModel, pool: Corpus, names: pl.Series) -> Survey:
        """The terms in `names` are places, people and brands, which say nothing of a matter."""
        vocabulary, width = model.vocabulary, len(model.themes) + 1
        is_name = vocabulary.terms.is_in(names.implode()).to_numpy()
        columns = np.flatnonzero(vocabulary.content & ~is_name)

        def work(batch: Corpus) -> tuple[Ints, Sparse, Sparse]:
            terms = vocabulary.look_up(Tokens.of(batch.turns["text"]))
            phrases, path = terms.phrases(), model.label(batch, terms).turn_reasons
            path = np.where(path == OTHER, width - 1, path)
            keys, rows = np.unique(batch.owners * width + path, return_inverse=True)
            matters = presence(summing(rows, len(keys)) @ phrases[:, columns])
            return path, matters, Wording.count(phrases, path, width).counts

        paths, parts = [], []
        counts = 0 * model.wording.counts
        for path, matters, more in in_order(work, pool.batches(_BATCH_TURNS), _BATCHES_AT_ONCE):
            paths.append(path)
            parts.append(matters)
            counts = counts + more
        segments = Segments(pool.owners, np.concatenate(paths))
        owners, states = np.divmod(np.unique(pool.owners * width + segments.states), width)
        return cls(model, segments, counts, sparse.vstack(parts, format="csr"), owners, states)

    @cached_property
    def sizes(self) -> Ints:
        """The conversations in each state."""
        return np.bincount(self.states, minlength=self.counts.shape[0])

    @cached_property
    def uses(self) -> Floats:
        """How many of those have each term."""
        return (summing(self.states, len(self.sizes)) @ self.matters).toarray()

    def recounted(self, homes: Ints, themes: Ints) -> ContextModel:
        """A model with the pool's wording and priors. Reason `i` becomes `homes[i]`, or none."""
        other = len(themes)
        homes = np.append(homes, other)
        states = homes[self.segments.states]
        segments = Segments(self.segments.conversations[states >= 0], states[states >= 0])
        opening, entering = priors(
            segments.states[segments.starts], segments.come_first, other + 1, segments.switch_rate
        )
        wording = Wording.count(self.counts, homes, other + 1)
        return replace(
            self.model, wording=wording, opening=opening, entering=entering[:other], themes=themes
        )
