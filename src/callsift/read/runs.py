"""Frames of any height, as runs of rows that are in memory while they are few and on disk after."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core import shelf
from callsift.core.progress import Progress, quiet

PART_BYTES = 20_000_000  # of cells that are worked on at once
THREADS = 2  # each holds a part
_CELL_BYTES = 16  # beside its text
_HEAD_ROWS, _SPREAD_ROWS = 2000, 200
_TELLING_SECONDS = 3

_Item = TypeVar("_Item")


def block_bytes() -> int:
    """How much of a file is parsed at once, which takes several times that in memory."""
    return PART_BYTES // 5


def size_of(frame: pl.DataFrame) -> int:
    return int(frame.estimated_size()) + _CELL_BYTES * frame.height * frame.width


def batched(
    items: Iterable[_Item], size: Callable[[_Item], int], most: int
) -> Iterator[list[_Item]]:
    """At least one batch, though it be empty."""
    batch, total = list[_Item](), 0
    for item in items:
        if batch and total >= most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    yield batch


def part_numbers(sizes: NDArray[np.number], most: float) -> NDArray[np.int32]:
    """The part that each item falls in, counted without gaps."""
    parts = (np.cumsum(sizes) - sizes) // most
    return np.cumsum(np.diff(parts, prepend=0) > 0, dtype=np.int32)


@dataclass(frozen=True, slots=True)
class Run:
    height: int
    size: int
    counts: dict[str, int]  # of the values in each column
    column: Callable[[str], pl.Series]

    def frame(self, names: Iterable[str] | None = None) -> pl.DataFrame:
        """A column that it lacks is text with no values."""
        nothing = pl.Series(dtype=pl.String).clear
        columns = {
            name: self.column(name) if name in self.counts else nothing(self.height)
            for name in (self.counts if names is None else names)
        }
        return pl.DataFrame(columns) if columns else pl.DataFrame(height=self.height)


class Store:
    """Holds frames until they are too many, and shelves the rest."""

    def __init__(self, progress: Progress = quiet, room: float | None = None) -> None:
        self._progress, self._told = progress, time.monotonic()
        self._room = shelf.HELD_BYTES if room is None else room

    @property
    def is_large(self) -> bool:
        return self._room < 0

    def next(self) -> Store:
        """For the next stage. Each has its own shelf, which goes when its frames do."""
        return Store(self._progress, -1 if self.is_large else math.inf)

    def holds(self, size: int) -> bool:
        """Whether that many more bytes may stay in memory."""
        self._room -= size
        return not self.is_large

    def put(self, frame: pl.DataFrame) -> shelf.Shelved:
        return (lambda: frame) if self.holds(size_of(frame)) else self._shelf.put(frame)

    def keep(self, frame: pl.DataFrame) -> Run:
        """As `put`, for a frame whose columns are wanted one by one."""
        size, counts = size_of(frame), {it.name: it.count() for it in frame}
        if self.holds(size):
            return Run(frame.height, size, counts, frame.get_column)
        columns = {it.name: self._shelf.put(it.to_frame()) for it in frame}
        return Run(frame.height, size, counts, lambda name: columns[name]().to_series())

    def tell(self, stage: str) -> None:
        """Now and then, and only of a large input."""
        if self.is_large and time.monotonic() - self._told >= _TELLING_SECONDS:
            self._told = time.monotonic()
            self._progress(stage)

    @cached_property
    def _shelf(self) -> shelf.Shelf:
        return shelf.Shelf()


@dataclass(frozen=True)
class Rows:
    """What can be asked of whole columns of text without holding them."""

    runs: Sequence[Run]
    columns: list[str]

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Rows:
        return cls(runs, list(dict.fromkeys(name for run in runs for name in run.counts)))

    def __len__(self) -> int:
        return sum(run.height for run in self.runs)

    def count(self, name: str | None) -> int:
        return sum(run.counts.get(name or "", 0) for run in self.runs)

    def pieces(self, name: str | None) -> Iterator[pl.Series]:
        """Nulls for no name."""
        return (run.frame([name or ""]).to_series() for run in self.runs)

    def coded(self, name: str | None) -> pl.Series:
        """With each distinct value held once."""
        kind = pl.Categorical(pl.Categories.random())
        return pl.concat([cells.cast(kind) for cells in self.pieces(name)], rechunk=True)

    def hashes(self, names: list[str]) -> NDArray[np.uint64]:
        """One for each row."""
        hashes, at = np.empty(len(self), np.uint64), 0
        for run in self.runs:
            hashes[at : (at := at + run.height)] = run.frame(names).hash_rows().to_numpy()
        return hashes

    def distinct(self, name: str | None) -> int:
        """How many different values there are, leaving out null."""
        if name is None or not self.count(name):
            return 0
        hashes = self.hashes([name])
        hashes.sort()
        return int(np.count_nonzero(hashes[1:] != hashes[:-1])) + (self.count(name) == len(self))

    @cached_property
    def head(self) -> pl.DataFrame:
        first = next(batched(self.runs, lambda run: run.height, _HEAD_ROWS))
        return pl.concat(run.frame(self.columns) for run in first).head(_HEAD_ROWS)

    def spread(self, name: str) -> pl.Series:
        """A few values from all over the column."""
        step, seen, found = self.count(name) // _SPREAD_ROWS + 1, 0, []
        for cells in self.pieces(name):
            found += cells.drop_nulls().gather_every(step, -seen % step).to_list()
            seen += cells.count()
        return pl.Series(name, found, pl.String)

    def split(self, values: pl.Series) -> Iterator[pl.Series]:
        """Values for all rows, run by run."""
        at = 0
        for run in self.runs:
            yield values[at : (at := at + run.height)]

    def filter(self, rows: pl.Series, store: Store) -> Rows:
        runs = [
            run if kept.all() else store.keep(run.frame().filter(kept))
            for run, kept in zip(self.runs, self.split(rows), strict=True)
        ]
        return Rows(runs, self.columns)
