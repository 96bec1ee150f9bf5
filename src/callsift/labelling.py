"""Masking and labelling every conversation, a batch at a time."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, overload

import polars as pl

from callsift.core.allocators import give_back
from callsift.core.checkpoints import Checkpoints, digest
from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.progress import Progress, quiet
from callsift.core.result import Labels
from callsift.core.shelf import gathered
from callsift.core.threads import in_order
from callsift.privacy import Masker
from callsift.privacy.masker import forget_words
from callsift.privacy.pseudonyms import secret_key
from callsift.reasons import ReasonModel

_KEPT_TURNS, _LABELLED_TURNS = 100_000, 20_000
_BATCHES_AT_ONCE = 4
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Run:
    """A pass over a corpus. A long one says how far it is, and keeps its finished work."""

    progress: Progress = quiet
    checkpoints: Checkpoints | None = None
    encoder: str = ""  # where it may not be the one that the method was fitted with

    @classmethod
    def over(cls, corpus: AnyCorpus, progress: Progress, encoder: str = "") -> "Run":
        if isinstance(corpus, Corpus):
            return cls()
        return cls(progress, Checkpoints(progress), encoder)

    def each(
        self, stage: str, work: Callable[[Corpus], _Result], corpus: AnyCorpus, turns: int
    ) -> Iterator[_Result]:
        if isinstance(corpus, Corpus) and corpus.turn_count <= turns:
            yield work(corpus)
            return
        done = tenths = 0
        batches = corpus.batches(turns)
        for size, result in in_order(lambda it: (len(it), work(it)), batches, _BATCHES_AT_ONCE):
            yield result
            done += size
            if tenths < (tenths := 10 * done // len(corpus)) < 10:
                self.progress(f"{stage}: {tenths}0%")
        give_back()

    def kept(
        self, tool: bytes, batch: Corpus, make: Callable[[], Sequence[pl.DataFrame]]
    ) -> Sequence[pl.DataFrame]:
        if self.checkpoints is None:
            return make()
        frames = [frame for frame in (batch.turns, batch.metadata) if frame.width]
        content = (frame.hash_rows().to_numpy().tobytes() for frame in frames)
        layout = json.dumps([len(batch), batch.metadata.columns]).encode()
        return self.checkpoints.kept([tool, layout, *content], make)


_PLAIN = Run()


@overload
def mask(masker: Masker | None, corpus: Corpus, run: Run = ...) -> Corpus: ...
@overload
def mask(masker: Masker | None, corpus: AnyCorpus, run: Run = ...) -> AnyCorpus: ...
def mask(masker: Masker | None, corpus: AnyCorpus, run: Run = _PLAIN) -> AnyCorpus:
    if masker is None:
        return corpus
    if isinstance(corpus, Corpus):
        corpus = masker.mask(corpus)
    else:
        work = _masking(masker, run)
        corpus = gathered(run.each("Masking personal details", work, corpus, _KEPT_TURNS))
    if corpus.turn_count > _KEPT_TURNS:
        forget_words()
    return corpus


def mask_texts(masker: Masker | None, texts: Sequence[str]) -> list[str]:
    """Sentences that a user gives, each as a conversation of its own."""
    return mask(masker, Corpus.of_texts(pl.Series(texts, dtype=pl.String))).turns["text"].to_list()


def label(method: ReasonModel, corpus: AnyCorpus, run: Run = _PLAIN) -> Labels:
    work = _labelling(method, run)
    return Labels.join([*run.each("Labelling every conversation", work, corpus, _LABELLED_TURNS)])


def mask_and_label(
    masker: Masker | None, method: ReasonModel, corpus: AnyCorpus, run: Run = _PLAIN
) -> tuple[AnyCorpus, Labels]:
    """In one pass, so that one core labels while Python keeps another busy with masking."""
    if masker is None or isinstance(corpus, Corpus):
        corpus = mask(masker, corpus)
        return corpus, label(method, corpus, run)
    masked, labelled, found = _masking(masker, run), _labelling(method, run), list[Labels]()

    def work(batch: Corpus) -> tuple[Corpus, Labels]:
        batch = masked(batch)
        return batch, Labels.join([*map(labelled, batch.batches(_LABELLED_TURNS))])

    def batches() -> Iterator[Corpus]:
        for batch, labels in run.each("Labelling every conversation", work, corpus, _KEPT_TURNS):
            found.append(labels)
            yield batch
        forget_words()

    return gathered(batches()), Labels.join(found)


def _masking(masker: Masker, run: Run) -> Callable[[Corpus], Corpus]:
    tool = digest([json.dumps(masker.to_json()).encode(), secret_key()]) if run.checkpoints else b""

    def frames(batch: Corpus) -> list[pl.DataFrame]:
        masked = masker.mask(batch)
        return [masked.turns.select("text"), masked.metadata]

    def work(batch: Corpus) -> Corpus:
        texts, metadata = run.kept(tool, batch, partial(frames, batch))
        masked = replace(batch.with_text(texts["text"]), metadata=metadata)
        masked.keys  # noqa: B018 - hashed now, they need no second read of the turns
        return masked

    return work


def _labelling(method: ReasonModel, run: Run) -> Callable[[Corpus], Labels]:
    if run.checkpoints is None:
        return method.label
    settings, arrays = method.to_parts()
    tool = digest(
        [json.dumps([settings, run.encoder]).encode(), *(it.tobytes() for it in arrays.values())]
    )

    def frames(batch: Corpus) -> list[pl.DataFrame]:
        labels = method.label(batch)
        return [
            pl.DataFrame({"reason": labels.turn_reasons}),
            labels.shares,
            pl.DataFrame({"confidence": labels.confidence}),
        ]

    def work(batch: Corpus) -> Labels:
        reasons, shares, confidence = run.kept(tool, batch, partial(frames, batch))
        return Labels(reasons.to_series().to_numpy(), shares, confidence.to_series().to_numpy())

    return work
