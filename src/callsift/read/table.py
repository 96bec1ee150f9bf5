"""Text cells that remember where they came from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import polars as pl

from callsift.read.ledger import Ledger, RowError
from callsift.read.polls import Poll, alone

OWNER, LENGTH = "row of its conversation", "number of turns"
TOTAL = r"(?i)^(grand )?(totals?|sum):?$"
BLANK = " \t\r\n\v\f\x00\x85\xa0\u2002\u2003\u2009\u200b\u2028\u2029\u202f\u3000\ufeff"


@dataclass(frozen=True, kw_only=True)
class Source(ABC):
    """One input, or several that are laid out alike."""

    name: str
    unit: str = "row"  # what the places count; empty where a file is one conversation
    format: str | None = None  # where the container has recognised one
    may_use_decimal_comma: bool = False
    ledger: Ledger = field(default_factory=Ledger)

    @abstractmethod
    def first(self, rows: pl.Series) -> tuple[str, int]:
        """The place and the row of the earliest where `rows` is true."""

    def source(self) -> dict[str, Any]:
        return {it.name: getattr(self, it.name) for it in fields(Source)}

    def note(self, message: str) -> None:
        self.ledger.remark(message)

    def note_rows(self, rows: pl.Series, message: str) -> None:
        """Counts the rows where `rows` is true, if there are any."""
        if rows.any():
            self.ledger.count(message, int(rows.sum()), *self.first(rows))

    def skip(self, rows: pl.Series, what: str) -> None:
        if rows.any():
            self.ledger.skip(what, int(rows.sum()), *self.first(rows))

    def error(self, rows: pl.Series, message: str, kind: type[RowError] = RowError) -> RowError:
        where, row = self.first(rows)
        error = kind(f"{where}: {message}")
        error.row = row
        return error


@dataclass(frozen=True)
class Table(Source):
    """Rows in memory, which may be only a part of the input.

    Whatever holds for a column as a whole must be asked with `any`, `all` or `poll`, which answer
    for all parts. See `polls` for the one rule.
    """

    cells: pl.DataFrame
    places: pl.DataFrame  # `file`, `number` and `row` of each
    turns: pl.DataFrame | None = None  # where records nest turns: their cells, and `OWNER`
    poll: Poll = alone

    def __len__(self) -> int:
        return self.places.height

    def any(self, found: pl.Series | float) -> bool:
        return self.poll(bool(found.any() if isinstance(found, pl.Series) else found))

    def all(self, found: pl.Series | bool) -> bool:
        return not self.poll(not (found.all() if isinstance(found, pl.Series) else found))

    def first(self, rows: pl.Series) -> tuple[str, int]:
        found = self.places.select("file", "number", "row").filter(rows)
        file, number, row = found.row(found["row"].arg_min() or 0)
        return place(file, self.unit, number), row

    def filter(self, rows: pl.Series) -> Table:
        return replace(self, cells=self.cells.filter(rows), places=self.places.filter(rows))

    def at(self, rows: pl.Series, cells: pl.DataFrame | None = None) -> Table:
        """For speaking of pieces of rows, such as turns: `rows` says where each came from."""
        cells = pl.DataFrame(height=len(rows)) if cells is None else cells
        return replace(self, cells=cells, places=self.places[rows], turns=None)

    def column(self, name: str | None) -> pl.Series:
        """The column of that name, or nulls for no name."""
        if name is None:
            return pl.repeat(None, len(self), dtype=pl.String, eager=True)
        return self.cells[name]


def place(file: str, unit: str, number: int) -> str:
    return f"{file}, {unit} {number}" if unit else file


def places(file: str, numbers: Iterable[int]) -> pl.DataFrame:
    numbered = pl.Series("number", numbers, pl.Int64).to_frame()
    return numbered.select(pl.repeat(file, numbered.height).alias("file"), "number")


def name_of_all(names: Sequence[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def edited(text: pl.Series, rows: pl.Series, edit: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Spends `edit` only on the rows that need it."""
    at = rows.arg_true()
    return text.clone().scatter(at, edit(text[at])) if len(at) else text


def composed(text: pl.Series) -> pl.Series:
    """Some systems save "é" as a letter and an accent, which would make it another word."""
    is_wide = text.str.len_bytes() != text.str.len_chars()
    return edited(text, is_wide, lambda wide: wide.str.normalize("NFC"))


def by_value(cells: pl.Series, work: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
    """Does the work once for each distinct cell."""
    distinct = cells.unique(maintain_order=True)
    rows = cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True))
    return work(distinct)[rows.cast(pl.UInt32)]


def trimmed(text: pl.Series) -> pl.Series:
    """Without surrounding space, and null where nothing is left."""
    if not text.count():
        return text
    text = text.str.strip_chars(BLANK)
    is_blank = text.eq_missing("")
    return text.set(is_blank, None) if is_blank.any() else text


def title(header: str) -> str:
    """Polars takes "*" and "^...$" for patterns."""
    return header.strip(BLANK).lstrip("*^")


def tidy(names: list[str], columns: list[pl.Series], height: int) -> pl.DataFrame:
    """Trimmed columns under distinct names. Those with neither name nor content are left out."""
    kept: dict[str, pl.Series] = {}
    raw = pl.DataFrame({str(position): column for position, column in enumerate(columns)})
    clean = raw.select(pl.all().str.strip_chars(BLANK).replace("", None))
    for position, (header, values) in enumerate(zip(names, clean, strict=True), 1):
        name = title(header)
        if name or values.count():
            name = name or f"column_{position}"
            while name in kept:
                name += f"_{position}"
            kept[name] = values
    return pl.DataFrame(kept) if kept else pl.DataFrame(height=height)


def list_items(cells: pl.Series) -> pl.Series:
    """The items of cells that hold a flat JSON list; any other cell is a list of itself."""
    item = r'"(?:[^"\\]|\\.)*"|-?[\d.]+|true|false|null'
    cell, element = pl.lit(cells), pl.element()
    unquoted = element.filter(element != "null").str.replace(r'(?s)^"(.*)"$', "$1")
    items = cell.str.extract_all(item).list.eval(unquoted.str.replace_all(r'\\(["\\])', "$1"))
    is_list = cell.str.contains(rf"^\[(?:\s*(?:{item})\s*,?)*\]$")
    alone = pl.concat_list(cell).list.drop_nulls()
    return pl.select(pl.when(is_list).then(items).otherwise(alone).alias(cells.name)).to_series()
