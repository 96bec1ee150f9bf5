"""Conversations whose turns wait on disk, so that memory holds only a row for each."""

from __future__ import annotations

import io
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Ints
from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.errors import CallsiftError

HELD_BYTES = 48_000_000  # of turns; more go to disk
_TURN_BYTES = 40  # beside its text

Shelved = Callable[[], pl.DataFrame]


class Shelf:
    """Frames in a temporary file without a name, which even a killed run does not leave behind."""

    def __init__(self) -> None:
        with explained():
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, frame: pl.DataFrame) -> Shelved:
        """Returns the function that brings the frame back."""
        content = memoryview(packed(frame))
        size = len(content)
        with self._lock, explained():
            start = self._file.seek(0, io.SEEK_END)
            while content:
                content = content[self._file.write(content) :]
        return lambda: self._get(start, size)

    def _get(self, start: int, size: int) -> pl.DataFrame:
        with self._lock:
            self._file.seek(start)
            content = self._file.read(size)
        return pl.read_ipc(content)


@dataclass(frozen=True)
class Part:
    """The turns of a run of conversations, numbered from 0, and what is kept of each in memory."""

    turns: Shelved
    lengths: Ints
    sizes: Ints
    keys: NDArray[np.uint64] | None = None  # if they were at hand

    @classmethod
    def of(cls, batch: Corpus, shelf: Shelf) -> Part:
        lengths = np.diff(batch.offsets).astype(np.int32)
        return cls(shelf.put(batch.turns), lengths, batch.sizes, vars(batch).get("keys"))


@dataclass(frozen=True)
class ShelvedCorpus(AnyCorpus):
    conversations: pl.DataFrame
    parts: Sequence[Part]
    metadata: pl.DataFrame

    @cached_property
    def offsets(self) -> Ints:
        lengths = np.concatenate([[0], *(part.lengths for part in self.parts)])
        return np.cumsum(lengths, dtype=np.int64)

    @cached_property
    def sizes(self) -> Ints:
        return np.concatenate([part.sizes for part in self.parts])

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        return np.concatenate(
            [
                self._loaded(at).keys if part.keys is None else part.keys
                for at, part in enumerate(self.parts)
            ]
        )

    def take(self, rows: Ints) -> Corpus:
        order = np.argsort(rows, kind="stable")
        wanted = np.split(rows[order], np.searchsorted(rows[order], self._firsts[1:-1]))
        found = [
            _detached(self._loaded(at).take(own - self._firsts[at]))
            for at, own in enumerate(wanted)
            if len(own) or not at
        ]
        return joined(found).take(np.argsort(order))

    def batches(self, turns: int) -> Iterator[Corpus]:
        for at in range(len(self.parts)):
            yield from self._loaded(at).batches(turns)

    @cached_property
    def _firsts(self) -> Ints:
        return np.cumsum([0, *(len(part.lengths) for part in self.parts)])

    def _loaded(self, at: int) -> Corpus:
        rows = slice(int(self._firsts[at]), int(self._firsts[at + 1]))
        return Corpus.of_rows(self.conversations, self.metadata, rows, self.parts[at].turns())


def gathered(batches: Iterable[Corpus]) -> AnyCorpus:
    """At least one batch, all with the same columns, as one corpus: in memory if that is small."""
    rest, held, size = iter(batches), [], 0
    for batch in rest:
        held.append(batch)
        size += int(batch.sizes.sum()) + _TURN_BYTES * batch.turn_count
        if size > HELD_BYTES:
            break
    else:
        return joined(held)
    shelf, conversations, parts, metadata = Shelf(), [], [], []
    for batch in chain((held.pop(0) for _ in range(len(held))), rest):
        conversations.append(batch.conversations)
        parts.append(Part.of(batch, shelf))
        metadata.append(batch.metadata)
    return ShelvedCorpus(_stacked(conversations), parts, _stacked(metadata))


def joined(batches: Sequence[Corpus]) -> Corpus:
    """Batches with the same columns, one after another."""
    if len(batches) == 1:
        return batches[0]
    firsts = np.cumsum([0, *map(len, batches[:-1])]).tolist()
    turns = [
        batch.turns.with_columns(pl.col("conversation") + first)
        for batch, first in zip(batches, firsts, strict=True)
    ]
    return Corpus(
        _stacked([batch.conversations for batch in batches]),
        _stacked(turns),
        _stacked([batch.metadata for batch in batches]),
    )


def packed(frame: pl.DataFrame) -> bytes:
    """The oldest layout holds only the text in use, where the newest takes whole buffers along."""
    content = io.BytesIO()
    frame.write_ipc(content, compression="lz4", compat_level=pl.CompatLevel.oldest())
    return content.getvalue()


def _stacked(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, rechunk=True)


def _detached(sample: Corpus) -> Corpus:
    """Polars would keep the text of the whole part alive for the few turns that were picked."""
    return sample.with_text(pl.Series(sample.turns["text"].to_list(), dtype=pl.String))


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CallsiftError(
            f"Cannot keep the turns in a temporary file: {error.strerror or error}. An export this "
            "large needs free space of up to twice its unpacked size. Free some, or set TMPDIR to "
            "a folder on another disk."
        ) from error
