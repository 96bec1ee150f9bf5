"""The frozen model, which labels one conversation from its words alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from callsift.cluster.viterbi import best_paths
from callsift.core.arrays import Floats, Ints, summing
from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.result import OTHER, Labels
from callsift.reasons.context.misfits import NO_LIMIT, are_foreign, fit_per_word
from callsift.reasons.context.segments import Segments
from callsift.reasons.context.space import ContextSpace
from callsift.reasons.context.vocabulary import Terms, Vocabulary
from callsift.reasons.context.wording import Wording
from callsift.reasons.protocol import Explanation
from callsift.text.tokens import Tokens

_LEAST_WEIGHT = 0.01


@dataclass(frozen=True)
class ContextModel:
    """`wording` and `opening` have an entry for each reason, and a last one for `other`."""

    vocabulary: Vocabulary
    space: ContextSpace
    wording: Wording
    opening: Floats
    entering: Floats
    themes: Ints
    least_fit: float  # a conversation that its reasons explain worse than this has none
    least_known: float  # nor has one with a smaller share of known tokens

    def label(self, corpus: Corpus, terms: Terms | None = None) -> Labels:
        """`terms` are those of its turns, if they have been looked up already."""
        count = len(corpus)
        owners = corpus.owners
        if not len(self.themes) or not len(owners):
            nothing = np.full(len(owners), OTHER, np.int32)
            return Labels.from_turns(owners, nothing, np.ones(len(owners)), np.zeros(count))
        terms = terms or self.vocabulary.look_up(Tokens.of(corpus.turns["text"]))
        telling = self.space.telling(self.space.vectors(terms.subjects()))
        evidence = self.wording.evidence(terms.phrases(), telling)
        path = best_paths(evidence[:, :-1], corpus.offsets, self.opening[:-1], self.entering)

        segments = Segments(owners, path)
        homes, reasons = owners[segments.starts], path[segments.starts]
        odds = summing(segments.of_turn, len(segments)) @ evidence + self.opening
        chosen = odds[np.arange(len(odds)), reasons]
        explained = np.bincount(homes, chosen > odds[:, -1], count) > 0
        explained &= np.bincount(owners, terms.has_content(), count) > 0
        gains, sizes = evidence[np.arange(len(path)), path], np.diff(terms.tokens.offsets)
        explained &= fit_per_word(owners, gains, telling, sizes, count) >= self.least_fit
        explained &= ~are_foreign(terms, corpus, self.least_known)

        # Greetings and thanks weigh little, so their time is spread over the reasons.
        weights = np.clip(telling, _LEAST_WEIGHT, 1).astype(np.float64)
        top = odds.max(axis=1)
        sure = np.exp(chosen - top) / np.exp(odds - top[:, None]).sum(axis=1)
        total = np.maximum(np.bincount(owners, weights, count), _LEAST_WEIGHT)
        confidence = np.bincount(owners, weights * sure[segments.of_turn], count) / total
        path[~explained[owners]] = OTHER
        return Labels.from_turns(owners, path, weights, confidence * explained)

    def explain(self, corpus: AnyCorpus) -> Explanation:
        return Explanation()

    def to_parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        counts = self.wording.counts
        settings = {
            "terms": self.vocabulary.terms.to_list(),
            "glossary": dict(self.vocabulary.glossary),
            "trust": self.space.trust,
            "least_fit": self.least_fit,
            "least_known": self.least_known,
            "counts_shape": list(counts.shape),
        }
        return settings, {
            "content": self.vocabulary.content,
            "rarity": self.vocabulary.rarity,
            "directions": self.space.directions,
            "origin": self.space.origin,
            "counts": counts.data,
            "counts_columns": counts.indices,
            "counts_starts": counts.indptr,
            "opening": self.opening,
            "entering": self.entering,
            "themes": self.themes,
        }

    @classmethod
    def from_parts(cls, settings: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> ContextModel:
        cells = (arrays["counts"], arrays["counts_columns"], arrays["counts_starts"])
        terms = pl.Series(settings["terms"], dtype=pl.String)
        return cls(
            Vocabulary(terms, arrays["content"], arrays["rarity"], settings.get("glossary", {})),
            ContextSpace(arrays["directions"], arrays["origin"], settings["trust"]),
            Wording(sparse.csr_array(cells, tuple(settings["counts_shape"]))),
            arrays["opening"],
            arrays["entering"],
            arrays["themes"],
            settings.get("least_fit", NO_LIMIT),  # format 1 has none
            settings.get("least_known", 0),
        )
