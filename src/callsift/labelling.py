"""Masking and labelling every conversation, a batch at a time."""

from collections.abc import Sequence
from typing import overload

import polars as pl

from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.result import Labels
from callsift.core.shelf import gathered
from callsift.core.threads import in_parallel
from callsift.privacy import Masker
from callsift.reasons import ReasonModel

_LABELLED_TURNS = 20_000
_BATCHES_AT_ONCE = 4


@overload
def mask(masker: Masker | None, corpus: Corpus) -> Corpus: ...
@overload
def mask(masker: Masker | None, corpus: AnyCorpus) -> AnyCorpus: ...
def mask(masker: Masker | None, corpus: AnyCorpus) -> AnyCorpus:
    if masker is None:
        return corpus
    if isinstance(corpus, Corpus):
        return masker.mask(corpus)
    return gathered(map(masker.mask, corpus.batches(100_000)))


def mask_texts(masker: Masker | None, texts: Sequence[str]) -> list[str]:
    """Sentences that a user gives, each as a conversation of its own."""
    return mask(masker, Corpus.of_texts(pl.Series(texts, dtype=pl.String))).turns["text"].to_list()


def label(method: ReasonModel, corpus: AnyCorpus) -> Labels:
    if isinstance(corpus, Corpus) and corpus.turn_count <= _LABELLED_TURNS:
        return method.label(corpus)
    return Labels.join(in_parallel(method.label, corpus.batches(_LABELLED_TURNS), _BATCHES_AT_ONCE))
