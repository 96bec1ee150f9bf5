"""What was read, skipped and assumed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from callsift.core.errors import CallsiftError


class RowError(CallsiftError):
    row = 0  # among all that are read as one


class AmbiguityError(RowError):
    """A flag settles it, so the file is not passed over like a damaged one."""


class Tally(NamedTuple):
    total: int
    first: str  # the place of the first
    row: int = 0  # as in `RowError`


@dataclass
class Ledger:
    """Nothing in it quotes a turn."""

    rows: int = 0  # the rows or records found, whatever became of them
    columns: dict[str, str] = field(default_factory=dict)  # by meaning
    skipped: dict[str, Tally] = field(default_factory=dict)  # by what they were
    remarks: dict[str, Tally | None] = field(default_factory=dict)

    def skip(self, what: str, total: int, first: str, row: int = 0) -> None:
        self.skipped[what] = _sum(self.skipped.get(what), total, first, row)

    def count(self, what: str, total: int, first: str, row: int = 0) -> None:
        self.remarks[what] = _sum(self.remarks.get(what), total, first, row)

    def remark(self, message: str) -> None:
        self.remarks[message] = None

    def notes(self, name: str) -> list[str]:
        """What is counted comes in an order that does not depend on where it was met."""
        entries = [(f"{what} skipped", tally) for what, tally in sorted(self.skipped.items())]
        remarks = sorted(self.remarks.items(), key=lambda it: it[0] if it[1] else "")
        return [f"{name}: {what}{_counted(tally, name)}" for what, tally in (*entries, *remarks)]

    def add(self, other: Ledger) -> None:
        self.rows += other.rows
        self.columns |= other.columns
        for what, skipped in other.skipped.items():
            self.skip(what, *skipped)
        for what, tally in other.remarks.items():
            self.remarks[what] = tally and _sum(self.remarks.get(what), *tally)

    @classmethod
    def of_all(cls, ledgers: Iterable[Ledger]) -> Ledger:
        whole = cls()
        for ledger in ledgers:
            whole.add(ledger)
        return whole


@dataclass(frozen=True)
class Account:
    """What became of some files that are laid out alike."""

    name: str
    format: str
    files: int
    conversations: int
    turns: int
    ledger: Ledger


def _sum(tally: Tally | None, total: int, first: str, row: int) -> Tally:
    if tally and tally.row <= row:
        first, row = tally.first, tally.row
    return Tally(total + (tally.total if tally else 0), first, row)


def _counted(tally: Tally | None, name: str) -> str:
    if tally is None:
        return ""
    first = tally.first.removeprefix(name).removeprefix(", ")
    return f": {tally.total:,}" + (f" (first at {first})." if first else ".")
