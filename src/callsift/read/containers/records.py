"""Values as JSON and Python have them: their conversations, and a table of them.

Records stay as they are until all the files of their kind are in. A table for each of ten thousand
small files would take minutes.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl

from callsift.core.errors import CallsiftError
from callsift.options.reading import ReadOptions
from callsift.read.containers.unwrapping import conversations_in
from callsift.read.containers.values import TOO_DEEP, Field, as_cells, text_of
from callsift.read.formats import FORMATS, OPEN_FORMATS
from callsift.read.formats.message_list import meanings
from callsift.read.formats.protocol import Conversation
from callsift.read.headers import guess, is_turn_field
from callsift.read.ledger import Ledger
from callsift.read.runs import Store, batched, block_bytes, part_numbers
from callsift.read.stack import Stack, Stacker, stacked
from callsift.read.table import LENGTH, name_of_all, place

_TURN_BYTES = 150
_TELLING = ("id", "text", "speaker", "time")

Found = tuple[str | None, Conversation]  # with its format
Batch = Callable[[], list[Found]]


@dataclass(slots=True)
class Records:
    """What one input holds in one format."""

    name: str
    unit: str
    format: str | None
    usual: str | None  # the input's first format, if records that show none can be of it
    batches: Sequence[Batch]  # of all that the input holds
    options: ReadOptions
    store: Store
    kind: Hashable = None  # equal for records whose fields mean the same
    ledger: Ledger = field(default_factory=Ledger)

    def __iter__(self) -> Iterator[Conversation]:
        return self.among(found for batch in self.batches for found in batch())

    def among(self, found: Iterable[Found]) -> Iterator[Conversation]:
        for kind, one in found:
            if self.usual and _is_bare(kind, one):
                kind, one.turns = self.usual, []
            if kind == self.format:
                yield one


Piece = Stack | Records


def of_values(
    name: str, unit: str, values: Iterable[tuple[int, Any]], options: ReadOptions, store: Store
) -> list[Piece]:
    """`values` come with their numbers."""

    def found() -> Iterator[Found]:
        for number, value in values:
            try:
                for kind, one in conversations_in(value, options):
                    one.file, one.number = name, number
                    yield kind, one
            except RecursionError:
                raise CallsiftError(f"{place(name, unit, number)}: {TOO_DEEP}") from None
            except CallsiftError as error:
                raise CallsiftError(f"{place(name, unit, number)}: {error}") from None

    return of_conversations(name, unit, found(), options, store)


def of_conversations(
    name: str, unit: str, found: Iterable[Found], options: ReadOptions, store: Store
) -> list[Piece]:
    batches, first, count = list[Batch](), list[Found](), 0
    fields: dict[tuple[str | None, bool], set[Any]] = {}  # by format, and whether they are bare
    speaking, nested = None, None
    for batch in batched(found, _size, block_bytes()):
        for kind, one in batch:
            fields.setdefault((kind, _is_bare(kind, one)), set()).update(one.fields)
        speaking = speaking or next((kind for kind, one in batch if one.turns), None)
        nested = nested or next((kind for kind, one in batch if one.turns is not None), None)
        batches.append(_kept(batch, store))
        first, count = first or batch, count + len(batch)
        store.tell(f"Reading {name}: {count:,} so far")
    usual = kind if (kind := speaking or nested) in OPEN_FORMATS else None
    names: dict[str | None, set[str]] = {} if fields else {None: set()}
    for (kind, is_bare), own in fields.items():
        names.setdefault(usual if usual and is_bare else kind, set()).update(map(str, own))
    pieces = [Records(name, unit, kind, usual, batches, options, store) for kind in names]
    for piece in pieces:
        later = (found for batch in batches[1:] for found in batch())
        head = list(islice(piece.among(chain(first, later)), 50))
        said = {str(name) for one in head for turn in one.turns or [] for name in turn}
        guesses = [guess(it, meaning) for it in (names[piece.format], said) for meaning in _TELLING]
        piece.kind = piece.format, unit, any(one.turns is None for one in head[:1]), *guesses
    return [*pieces]


def joined(pieces: Sequence[Piece]) -> Stack:
    """Pieces of one kind as one stack, with a ledger of its own."""
    records = [piece for piece in pieces if isinstance(piece, Records)]
    if not records:
        return stacked([piece for piece in pieces if isinstance(piece, Stack)])
    first, name = records[0], name_of_all([piece.name for piece in records])
    known: tuple[dict[Any, Field], dict[Any, Field]] = {}, {}
    while True:  # twice, if a field shows only after the first batch
        stacker, outlines = Stacker(name, first.store.next()), set()
        ledger = Ledger.of_all(piece.ledger for piece in records)
        for found in _combined(records, ledger):
            for one in found:
                if one.lacks:
                    ledger.count(one.lacks, 1, place(one.file, first.unit, one.number))
            try:
                stacker.add(*_frames(found, *known, first.options))
            except CallsiftError as error:
                raise CallsiftError(f"{name}: {error}") from None
            outlines.add(repr(known))
        if len(outlines) == 1:
            return stacker.stack(ledger, first.unit, first.format)


def _frames(
    found: list[Conversation],
    fields: dict[Any, Field],
    said: dict[Any, Field],
    options: ReadOptions,
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame | None]:
    about = pl.DataFrame(
        [(one.file, one.number, len(one.turns or [])) for one in found],
        {"file": pl.String, "number": pl.Int64, LENGTH: pl.UInt32},
        orient="row",
    )
    cells = as_cells([one.fields for one in found], fields)
    if not found or found[0].turns is None:
        return cells, about, None
    turns = [turn for one in found for turn in one.turns or []]
    return cells, about, as_cells(turns, said, lambda name: is_turn_field(name, options))


def _combined(records: list[Records], ledger: Ledger) -> Iterator[list[Conversation]]:
    """Batches of them, after the format has combined those that belong together."""
    kind, store = records[0].format, records[0].store.next()
    combine = getattr(FORMATS.get(kind or ""), "combine", None)

    def batches() -> Iterator[list[Found]]:
        return batched(((kind, one) for piece in records for one in piece), _size, block_bytes())

    def copies(found: Iterable[Found]) -> list[Conversation]:
        return [replace(one, fields=dict(one.fields)) for _, one in found]

    if not combine:
        for batch in batches():
            ledger.rows += len(batch)
            yield [one for _, one in batch]
        return
    # All with one id must be in one batch.
    groups, owners, sizes = dict[object, int](), list[int](), list[int]()
    for found in chain.from_iterable(batches()):
        name = combine(copies([found]))[0].fields["id"]
        owners.append(groups.setdefault(str(name) if name else len(owners), len(groups)))
        sizes.append(_size(found))
    homes = iter(part_numbers(np.bincount(owners, sizes), 4 * block_bytes())[owners].tolist())
    parts: dict[int, list[Batch]] = {}
    for batch in batches():
        dealt: dict[int, list[Found]] = {}
        for found in batch:
            dealt.setdefault(next(homes), []).append(found)
        for home, own in dealt.items():
            parts.setdefault(home, []).append(_kept(own, store))
    left = 0
    for part in parts.values():
        kept = combine(copies(found for load in part for found in load()))
        left += len(kept)
        yield kept
    ledger.rows += len(owners)
    if left < len(owners):
        ledger.count(
            "records that repeat or carry on another's conversation", len(owners) - left, ""
        )


def _is_bare(kind: str | None, one: Conversation) -> bool:
    """A record that says nothing does not show its format."""
    return kind in (None, "canonical") and not one.turns and not meanings(tuple(one.fields))[0]


def _size(found: Found) -> int:
    """Roughly the bytes that it takes in a table."""
    texts = (len(value) for value in found[1].fields.values() if isinstance(value, str))
    return sum(texts, _TURN_BYTES * (1 + len(found[1].turns or [])))


def _kept(batch: list[Found], store: Store) -> Batch:
    if store.holds(sum(map(_size, batch))):
        return lambda: batch
    plain = [(kind, it.fields, it.turns, it.lacks, it.file, it.number) for kind, it in batch]
    try:
        shelved = store.put(pl.DataFrame([[json.dumps(plain, default=text_of, skipkeys=True)]]))
    except (RecursionError, ValueError):
        raise CallsiftError(f"{batch[0][1].file}: {TOO_DEEP}") from None
    return lambda: [(kind, Conversation(*one)) for kind, *one in json.loads(shelved().item())]
