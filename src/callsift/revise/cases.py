"""A case is one reason in one conversation. Edits move whole cases."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Flags, Floats, Ints, places_in_runs, spans
from callsift.core.corpus import MAY_BE_CUSTOMER, AnyCorpus, Corpus, joined_texts
from callsift.core.result import OTHER, Labels
from callsift.text.lexicon import is_subject
from callsift.text.tokens import Tokens

_REQUEST_TURNS = 2
_PAIR = np.uint32(2_654_435_761)


@dataclass(frozen=True)
class _Words:
    """Hashes of the terms and pairs of terms in each turn. Saved models depend on them."""

    turns: Ints
    keys: NDArray[np.uint32]
    has_content: Flags  # for each turn

    @classmethod
    def of(cls, texts: pl.Series) -> _Words:
        tokens = Tokens.of(texts)
        hashes = [zlib.crc32(term.encode()) for term in tokens.terms.to_list()]
        keys, telling = np.array(hashes, np.uint32)[tokens.ids], is_subject(tokens.words)
        content, turns = telling.to_numpy()[tokens.ids], tokens.owners
        paired = (turns[:-1] == turns[1:]) & (content[:-1] | content[1:])
        return cls(
            np.append(turns[content], turns[1:][paired]),
            np.append(keys[content], (keys[:-1] * _PAIR + keys[1:])[paired]),
            tokens.count(telling) > 0,
        )


@dataclass(frozen=True)
class Bag:
    """The distinct features of each case, in a sorted run. Odd ones are those of the request."""

    sizes: Ints
    keys: NDArray[np.uint32]


class Cases:
    """The rows of `labels.shares`, whose turns may be on disk."""

    def __init__(self, corpus: AnyCorpus, labels: Labels) -> None:
        self.corpus, self.labels = corpus, labels
        self.reasons = labels.shares["reason"].to_numpy()

    def __len__(self) -> int:
        return len(self.reasons)

    @cached_property
    def conversations(self) -> Ints:
        return self.labels.shares["conversation"].to_numpy().astype(np.int64)

    @property
    def are_main(self) -> Flags:
        """Whether each case has the largest share of its conversation."""
        result: Flags = np.diff(self.conversations, prepend=-1) != 0
        return result

    def take(self, rows: Ints) -> HeldCases:
        """The cases of these conversations, in this order. One call may read all of the turns."""
        return HeldCases(self.corpus.take(rows), self._labels_of(rows))

    def batches(self, turns: int) -> Iterator[HeldCases]:
        first = 0
        for batch in self.corpus.batches(turns):
            yield HeldCases(batch, self._labels_of(np.arange(first, first + len(batch))))
            first += len(batch)

    def _labels_of(self, rows: Ints) -> Labels:
        starts, ends = np.searchsorted(self.conversations, [rows, rows + 1])
        owners = np.repeat(np.arange(len(rows), dtype=np.uint32), ends - starts)
        shares = self.labels.shares[spans(starts, ends - starts)]
        return Labels(
            self.labels.turn_reasons[self.corpus.turn_rows(rows)],
            shares.with_columns(conversation=owners),
            self.labels.confidence[rows],
        )


class HeldCases(Cases):
    """Cases with their turns in memory: a sample, or a batch."""

    corpus: Corpus

    def __init__(self, corpus: Corpus, labels: Labels, words: _Words | None = None) -> None:
        super().__init__(corpus, labels)
        self._words = words

    @cached_property
    def of_turn(self) -> Ints:
        keys = (self.conversations << 32) + self.reasons
        order = np.argsort(keys)
        wanted = (self.corpus.owners << 32) + self.labels.turn_reasons
        return order[np.searchsorted(keys, wanted, sorter=order)]

    @cached_property
    def in_request(self) -> Flags:
        """The turns that open their case: the first in which the customer says something."""
        from_customer = self.corpus.turns.select(MAY_BE_CUSTOMER).to_series().to_numpy()
        rows = np.flatnonzero(from_customer & self._hashed().has_content)
        rows = rows[np.argsort(self.of_turn[rows], kind="stable")]
        flags = np.zeros(len(from_customer), np.bool_)
        flags[rows[places_in_runs(self.of_turn[rows]) < _REQUEST_TURNS]] = True
        return flags

    def requests(self) -> pl.Series:
        """What the customer asks in each case, or nothing."""
        said = self.corpus.turns["text"].filter(self.in_request)
        return joined_texts(said, self.of_turn[self.in_request], len(self), " ")

    @cached_property
    def bag(self) -> Bag:
        words = self._hashed()
        whole = (self.of_turn[words.turns] << 32) | (words.keys & ~np.uint32(1))
        cells = np.sort(np.append(whole, whole[self.in_request[words.turns]] | 1))
        cells = cells[np.diff(cells, prepend=-1) != 0]
        return Bag(np.bincount(cells >> 32, minlength=len(self)), cells.astype(np.uint32))

    def moved(self, reasons: Ints, sureness: Floats | None = None) -> HeldCases:
        """With a new reason for each case. A case moved to `OTHER` leaves its share to the rest."""
        if not (changed := reasons != self.reasons).any():
            return self
        count, shares = len(self.corpus), self.labels.shares["share"].to_numpy()
        # The others keep their figures to the last digit, whatever shares a batch with them.
        touched = np.bincount(self.conversations[changed], minlength=count) > 0
        kept = np.flatnonzero(reasons != OTHER)
        confidence = self.labels.confidence.copy()
        if sureness is not None:
            changed &= self.are_main
            confidence[self.conversations[changed]] = sureness[changed].clip(0, 1)
        confidence[touched & (np.bincount(self.conversations[kept], minlength=count) == 0)] = 0
        fresh = Labels.from_turns(
            self.conversations[kept], reasons[kept].astype(np.int32), shares[kept], confidence
        ).shares
        listed = pl.concat(
            [
                self.labels.shares.filter(~touched[self.conversations]),
                fresh.filter(touched[fresh["conversation"].to_numpy()]),
            ]
        ).sort("conversation", maintain_order=True)
        main = listed.filter(pl.col("conversation").is_first_distinct())["reason"].to_numpy()
        turns = np.where(reasons == OTHER, main[self.conversations], reasons)[self.of_turn]
        labels = Labels(turns.astype(np.int32), listed, confidence)
        return HeldCases(self.corpus, labels, self._words)

    def _hashed(self) -> _Words:
        self._words = self._words or _Words.of(self.corpus.turns["text"])
        return self._words
