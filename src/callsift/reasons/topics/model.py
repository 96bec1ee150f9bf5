"""The frozen model, which gives one conversation its dominant topics."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.cluster.viterbi import best_paths
from callsift.core.arrays import Flags, Floats, Ints, Sparse
from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.result import OTHER, Labels
from callsift.reasons.protocol import Explanation
from callsift.reasons.topics import tables
from callsift.reasons.topics.decay import Decay
from callsift.reasons.topics.items import Items, TfIdf, by_conversation
from callsift.reasons.topics.lda import Lda

_BATCH_TURNS = 50_000
_SHOWN_CONVERSATIONS = 100_000
_SWITCH = -2.0  # the log odds of a change of topic between two turns
_NEVER = -1e9


@dataclass(frozen=True)
class TopicModel:
    items: Items
    tfidf: TfIdf
    lda: Lda
    decay: Decay
    themes: Ints
    notes: tuple[str, ...] = ()

    def label(self, corpus: Corpus) -> Labels:
        counts = self.items.count(corpus.turns)
        bags = self._bags(corpus, counts)
        mixtures, topics = self.lda.mixtures(bags), len(self.themes)
        # Rows add up to 1, so the mean of the conversation-topic matrix is always 1 / topics.
        least = np.minimum(1 / topics, mixtures.max(axis=1, keepdims=True))
        known = np.diff(bags.indptr) > 0
        dominant = (mixtures >= least) & known[:, None]
        # The first column is `other`, for a conversation with no item.
        rows, reasons = np.nonzero(np.column_stack([~known, dominant]))
        weights = np.column_stack([~known, mixtures])[rows, reasons]
        confidence = self._confidence(bags, dominant)
        labels = Labels.from_turns(rows, (reasons + OTHER).astype(np.int32), weights, confidence)
        return replace(labels, turn_reasons=self._turn_reasons(corpus, counts, dominant))

    def _bags(self, corpus: Corpus, counts: Sparse) -> Sparse:
        return self.tfidf.bags(by_conversation(corpus, counts))

    def _turn_reasons(self, corpus: Corpus, counts: Sparse, dominant: Flags) -> NDArray[np.int32]:
        """The likeliest of its conversation's topics. A turn of noise goes with its neighbours."""
        allowed, even = dominant[corpus.owners], np.zeros(len(self.themes), np.float32)
        evidence = np.where(allowed, counts @ np.log(self.lda.chances), _NEVER)
        path = best_paths(evidence, corpus.offsets, even, even + _SWITCH)
        path[~allowed.any(axis=1)] = OTHER
        return path

    def _confidence(self, bags: Sparse, dominant: Flags) -> NDArray[np.float64]:
        """How far the items, each taken alone, point to the themes of the dominant topics."""
        joint = self.lda.chances * self.lda.sizes
        pointing = (bags @ (joint / joint.sum(axis=1, keepdims=True))).astype(np.float64)
        related = dominant @ (self.themes[:, None] == self.themes)
        total = np.maximum(pointing.sum(axis=1), 1e-9)
        sure: NDArray[np.float64] = (pointing * related).sum(axis=1) / total
        return sure

    def explain(self, corpus: AnyCorpus) -> Explanation:
        def mixtures(batch: Corpus) -> Floats:
            return self.lda.mixtures(self._bags(batch, self.items.count(batch.turns)))

        notes = self.notes
        if len(corpus) > _SHOWN_CONVERSATIONS:
            lots = corpus.conversations.select("id", key=corpus.keys).with_row_index("row")
            rows = lots.bottom_k(_SHOWN_CONVERSATIONS, by=["key", "id"])["row"].sort()
            corpus = corpus.take(rows.cast(pl.Int64).to_numpy())
            notes += (
                f"conversation_topics.csv has a fair draw of {len(corpus):,} conversations. "
                "assignments.csv has the reasons of all.",
            )
        every = np.concatenate([mixtures(batch) for batch in corpus.batches(_BATCH_TURNS)])
        ids = corpus.conversations.select(conversation_id="id")
        key_items = tables.key_items(self.items, self.lda)
        shown: dict[str, pl.DataFrame] = {
            "decay": tables.decay(self.decay),
            "key_items": key_items,
            "conversation_topics": tables.matrix(ids, every),
            "topic_items": tables.matrix(tables.catalogue(self.items), self.lda.chances),
        }
        if self.items.clusters is None:
            return Explanation(shown, notes=notes)
        own = tables.key_utterances(key_items, len(self.themes))
        return Explanation(shown | {"clusters": self.items.clusters}, own, notes)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        settings, arrays = self.items.to_parts()
        numbers = {"alpha": self.lda.alpha, "eta": self.lda.eta, "bag_length": self.tfidf.length}
        return settings | numbers | {"slope": self.decay.slope, "notes": self.notes}, arrays | {
            "rarity": self.tfidf.rarity,
            "counts": self.lda.counts,
            "coverage": self.decay.coverage,
            "themes": self.themes,
        }

    @classmethod
    def from_parts(
        cls, items: Items, settings: dict[str, Any], arrays: dict[str, NDArray[Any]]
    ) -> TopicModel:
        return cls(
            items,
            TfIdf(arrays["rarity"], settings["bag_length"]),
            Lda(arrays["counts"], settings["alpha"], settings["eta"]),
            Decay.fit(arrays["coverage"], settings["slope"]),
            arrays["themes"],
            tuple(settings.get("notes", ())),
        )
