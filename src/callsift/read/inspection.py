"""What was understood of an export, for a person to check."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

import polars as pl

from callsift.core.corpus import Corpus
from callsift.core.fields import Field, column_for
from callsift.read.ledger import Account
from callsift.read.reading import Reading

_SHOWN_TURNS, _SHOWN_CHARACTERS, _SHOWN_ACCOUNTS = 16, 200, 20
_BATCH_TURNS = 1_000_000


@dataclass(frozen=True, repr=False)
class Inspection:
    """Only `sample` holds any of the export's words."""

    source: str
    conversations: int
    turns: int
    accounts: tuple[Account, ...]  # format, rows, columns and skips of each kind of file
    roles: pl.DataFrame  # how many `turns` have each `role`, and `how` that is known
    skipped: dict[str, int]
    unreadable: tuple[str, ...]
    notes: tuple[str, ...]
    coverage: dict[str, str]  # how many have dates, handle times and so on
    sample: Corpus
    is_masked: bool

    @classmethod
    def of(cls, reading: Reading, sample: Corpus, is_masked: bool) -> Inspection:
        skipped = Counter[str]()
        for account in reading.accounts:
            skipped.update({what: tally.total for what, tally in account.ledger.skipped.items()})
        return cls(
            reading.source,
            len(reading.corpus),
            reading.corpus.turn_count,
            reading.accounts,
            reading.roles,
            dict(skipped),
            reading.unreadable,
            reading.notes,
            dict(_coverage(reading)),
            sample,
            is_masked,
        )

    def __repr__(self) -> str:
        roles = [
            f"{role or 'unknown'} {turns:,}" + (f" (from {how})" if how else "")
            for role, how, turns in self.roles.rows()
        ]
        unlisted = [message for message in self.unreadable if message not in self.notes]
        size = f"{_of(self.conversations, 'conversation')}, {_of(self.turns, 'turn')}"
        sections = {
            f"{self.source}: {size}": [
                *(line for it in self.accounts[:_SHOWN_ACCOUNTS] for line in _account(it)),
                *(["..."] if self.accounts[_SHOWN_ACCOUNTS:] else []),
            ],
            "Understood": _aligned({"turns": ", ".join(roles) or "none"} | self.coverage),
            "Skipped and assumed": [*self.notes, *unlisted] or ["nothing"],
            f"Sample ({'masked' if self.is_masked else 'not masked'})": _sample(self.sample),
        }
        text = "\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items())
        return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)  # a terminal would obey them


def _of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _aligned(pairs: dict[str, Any]) -> list[str]:
    width = max(map(len, pairs), default=0)
    return [f"{name:<{width}}  {value}" for name, value in pairs.items()]


def _account(account: Account) -> Iterator[str]:
    ledger = account.ledger
    outcomes = [_of(account.turns, "turn")]
    outcomes += [f"{what} skipped: {it.total:,}" for what, it in sorted(ledger.skipped.items())]
    yield f"{account.name}: format {account.format}, {_of(account.files, 'file')}"
    unit = "row" if account.format in ("turn-rows", "transcript-cells") else "record"
    yield (
        f"  {_of(ledger.rows, unit)} gave {_of(account.conversations, 'conversation')} with "
        + "; ".join(outcomes)
    )
    if ledger.columns:
        yield "  columns: " + ", ".join(f"{it} = {name}" for it, name in ledger.columns.items())


def _coverage(reading: Reading) -> Iterator[tuple[str, str]]:
    corpus = reading.corpus
    dates, seconds = corpus.conversations["date"], corpus.conversations["handle_seconds"]

    def share(cells: pl.Series, detail: str = "") -> str:
        return f"{cells.count():,} of {len(cells):,}{detail}" if cells.count() else "none"

    days = dates.dt.to_string("%Y-%m-%d")
    timed = sum(batch.turns["start"].count() for batch in corpus.batches(_BATCH_TURNS))
    yield "timed turns", f"{timed:,} of {corpus.turn_count:,}" if timed else "none"
    yield "dates", share(dates, f", {days.min()!s} to {days.max()!s}")
    yield (
        "handle times",
        share(seconds, f", median {(seconds / 60).quantile(0.5) or 0:.1f} minutes"),
    )
    known = {field: column_for(field, corpus.metadata.columns) for field in get_args(Field)}
    for field, name in known.items():
        if name:
            yield field.replace("_", " "), share(corpus.metadata[name], f", in {name!r}")
    if others := [name for name in corpus.metadata.columns if name not in known.values()]:
        yield "other fields", ", ".join(others)
    if joined := reading.joined:
        yield "metadata", f"{joined.matched:,} of {len(corpus):,} conversations matched"


def _sample(sample: Corpus) -> list[str]:
    fields = sample.conversations.with_columns(*sample.metadata).row(0, named=True)
    lines = _aligned({name: _short(value) for name, value in fields.items() if value is not None})
    first = sample.turns.select(pl.col("start").min()).item()
    for _, speaker, text, start, _ in sample.turns.head(_SHOWN_TURNS).rows():
        clock = "" if start is None else "{:.0f}:{:02.0f}".format(*divmod(round(start - first), 60))
        lines.append(
            f"{'' if first is None else f'{clock:>6} '}{speaker or 'unknown':>8}: {_short(text)}"
        )
    if more := len(sample.turns[_SHOWN_TURNS:]):
        lines.append(f"... and {more:,} more")
    return lines


def _short(value: object) -> str:
    text = " ".join(str(value).split())
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."
