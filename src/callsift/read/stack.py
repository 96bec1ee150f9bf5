"""A table of any size. Its columns can be surveyed whole, and its rows come part by part."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.shelf import Shelved
from callsift.core.threads import in_order
from callsift.read import runs
from callsift.read.ledger import Ledger
from callsift.read.polls import Poll, agreed
from callsift.read.runs import Rows, Store, batched, part_numbers
from callsift.read.table import LENGTH, OWNER, Source, Table, name_of_all, place, places

Part = Callable[[], Table]
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Stack(Source):
    """As `Table`. Where there are `turns`, `places` gives each record's `LENGTH`."""

    cells: Rows
    places: Rows
    turns: Rows | None
    store: Store = field(repr=False)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def kind(self) -> Hashable:
        """Equal for stacks that can be read as one."""
        nested = None if self.turns is None else tuple(self.turns.columns)
        return tuple(self.cells.columns), nested, self.unit, self.format, self.may_use_decimal_comma

    def first(self, rows: pl.Series) -> tuple[str, int]:
        at = left = rows.arg_max() or 0
        for run in self.places.runs:
            if left < run.height:
                break
            left -= run.height
        file, number = run.frame(["file", "number"]).row(left)
        return place(file, self.unit, number), at

    def files(self) -> NDArray[np.int64]:
        """The row at which each file or sheet begins, and the end."""
        spans = pl.concat(names.rle() for names in self.places.pieces("file")).struct.unnest()
        lengths = spans.group_by(pl.col("value").rle_id(), maintain_order=True).agg(pl.sum("len"))
        return np.cumsum([0, *lengths["len"]], dtype=np.int64)

    def filter(self, rows: pl.Series) -> Stack:
        cells, kept = (it.filter(rows, self.store) for it in (self.cells, self.places))
        return replace(self, cells=cells, places=kept)

    def only(self, names: list[str]) -> Stack:
        return replace(self, cells=Rows(self.cells.runs, names), turns=None)

    def repeats(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The rows that are the same as an earlier one, and the first such one for each."""
        hashes = self.cells.hashes(self.cells.columns)
        ordered = np.sort(hashes)
        twice = pl.Series(ordered[1:][ordered[1:] == ordered[:-1]])
        del ordered
        rows = pl.Series(hashes).is_in(twice.implode()).arg_true().to_numpy().astype(np.int64)
        _, firsts, kinds = np.unique(hashes[rows], return_index=True, return_inverse=True)
        earlier = rows[firsts][kinds]
        return rows[earlier < rows], earlier[earlier < rows]

    def without(self, rows: NDArray[np.int64], what: str) -> Stack:
        if not len(rows):
            return self
        is_gone = pl.repeat(False, len(self), eager=True).scatter(rows, True)
        self.skip(is_gone, what)
        return self.filter(~is_gone)

    def without_empty_rows(self) -> Stack:
        """A frame or a list of records keeps those of the spreadsheet that it was made from."""
        names = self.cells.columns
        if max(map(self.cells.count, names), default=0) in (0, len(self)):
            return self
        is_empty = pl.all_horizontal(pl.all().is_null())
        rows = pl.concat(run.frame(names).select(is_empty) for run in self.cells.runs)
        return self.without(np.flatnonzero(rows.to_series()), "empty rows")

    def without_overlap(self) -> Stack:
        """Without rows that an earlier file or sheet has too."""
        files = self.files()
        if len(files) < 3:
            return self
        rows, earlier = self.repeats()
        own, other = (np.searchsorted(files, it, "right") for it in (rows, earlier))
        return self.without(rows[own != other], "rows that an earlier file or sheet has too")

    def whole(self) -> Table:
        return self._table(self._firsts())

    def parts(self) -> list[Part]:
        """Runs of rows, in order."""
        return [partial(self._table, group) for group in self._groups()]

    def parts_by(self, owners: NDArray[np.uint32]) -> list[Part]:
        """Runs of whole conversations. Each row's is in `places`, counted from the part's first."""
        store, per_row = (
            self.store.next(),
            sum(it.size for it in self.cells.runs) / max(len(self), 1),
        )
        lengths = pl.Series(owners).value_counts(name="rows").sort("")["rows"].to_numpy()
        homes = part_numbers(lengths.astype(np.int64), runs.PART_BYTES / max(per_row, 1))
        firsts = np.flatnonzero(np.diff(homes, prepend=-1)).astype(np.uint32)

        def dealt(group: list[tuple[int, int]]) -> list[tuple[int, Shelved]]:
            table = self._table(group)
            own = owners[table.places["row"].to_numpy()]
            store.tell(f"Sorting the rows: {group[0][1] / max(len(self), 1):.0%}")
            about = table.places.with_columns(pl.Series(OWNER, own - firsts[homes[own]]))
            # One frame, as a shuffled file has many pieces. No cell's name begins with a star.
            rows = table.cells.hstack(about.rename(lambda name: f"*{name} ").get_columns())
            if len(firsts) < 2:
                return [(0, store.put(rows))]
            rows = rows[np.argsort(homes[own], kind="stable")]
            found, sizes = np.unique(homes[own], return_counts=True)
            pieces = zip(found, np.cumsum(sizes) - sizes, sizes, strict=True)
            return [(home, store.put(rows.slice(at, size))) for home, at, size in pieces]

        def gathered(pieces: list[Shelved]) -> Table:
            rows = pl.concat((piece() for piece in pieces), rechunk=True)
            width = len(columns)
            about = rows[:, width:].rename(lambda name: name[1:-1])
            return Table(rows[:, :width], about, **source)

        columns, source = self.cells.columns, self.source()
        pieces: list[list[Shelved]] = [[] for _ in range(max(len(firsts), 1))]
        for found in in_order(dealt, self._groups(), runs.THREADS):
            for home, piece in found:
                pieces[home].append(piece)
        return [partial(gathered, own) for own in pieces]

    def _firsts(self) -> list[tuple[int, int]]:
        """Each run's number and first row."""
        heights = [run.height for run in self.places.runs]
        return list(enumerate(accumulate(heights[:-1], initial=0)))

    def _groups(self) -> Iterator[list[tuple[int, int]]]:
        held = [self.cells, *([] if self.turns is None else [self.turns])]
        return batched(
            self._firsts(), lambda run: sum(it.runs[run[0]].size for it in held), runs.PART_BYTES
        )

    def _table(self, group: list[tuple[int, int]]) -> Table:
        def frame(rows: Rows) -> pl.DataFrame:
            frames = [rows.runs[at].frame(rows.columns) for at, _ in group]
            return pl.concat(frames, rechunk=len(frames) > 1)

        about, turns = frame(self.places).with_row_index("row", group[0][1]), None
        if self.turns is not None:
            owners = np.repeat(np.arange(about.height, dtype=np.uint32), about[LENGTH].to_numpy())
            turns = frame(self.turns).with_columns(pl.Series(OWNER, owners))
        return Table(frame(self.cells), about, turns, **self.source())


def each(
    parts: Sequence[Part], work: Callable[[int, Table], _Result], ledger: Ledger, store: Store
) -> list[_Result]:
    """The results of `work` on each part and its number, with their notes added to `ledger`."""

    def noted(part: int, poll: Poll) -> tuple[_Result, Ledger]:
        store.tell(f"Finding the conversations: {part / len(parts):.0%}")
        table = replace(parts[part](), ledger=Ledger(), poll=poll)
        return work(part, table), table.ledger

    found = agreed(noted, len(parts))
    for _, own in found:
        ledger.add(own)
    return [result for result, _ in found]


class Stacker:
    """Takes a table run by run."""

    def __init__(self, name: str, store: Store) -> None:
        self.rows, self._name, self._store = 0, name, store
        self._runs: list[list[runs.Run]] = [[], [], []]

    def add(
        self, cells: pl.DataFrame, about: pl.DataFrame, turns: pl.DataFrame | None = None
    ) -> None:
        for kept, frame in zip(self._runs, (cells, about, turns), strict=True):
            kept += [] if frame is None else [self._store.keep(frame)]
        self.rows += about.height
        self._store.tell(f"Reading {self._name}: {self.rows:,} so far")

    def stack(self, ledger: Ledger, unit: str = "row", format: str | None = None) -> Stack:
        if not self._runs[0]:
            self.add(pl.DataFrame(), places(self._name, []))
        cells, about, turns = map(Rows.of, self._runs)
        nested = turns if turns.runs else None
        source = {"name": self._name, "unit": unit, "format": format, "ledger": ledger}
        return Stack(cells, about, nested, self._store, **source)  # type: ignore[arg-type]


def empty(name: str, store: Store) -> Stack:
    return Stacker(name, store).stack(Ledger())


def stacked(stacks: Sequence[Stack]) -> Stack:
    """Stacks of one kind as one, with a ledger of its own."""

    def rows(held: list[Rows]) -> Rows:
        columns = dict.fromkeys(name for it in held for name in it.columns)
        return Rows([run for it in held for run in it.runs], list(columns))

    turns = [it.turns for it in stacks if it.turns is not None]
    return replace(
        stacks[0],
        name=name_of_all([it.name for it in stacks]),
        cells=rows([it.cells for it in stacks]),
        places=rows([it.places for it in stacks]),
        turns=rows(turns) if turns else None,
        ledger=Ledger.of_all(it.ledger for it in stacks),
    )
