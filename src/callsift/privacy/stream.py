"""Turns as one long run of tokens, on which the rules mark what is to be masked.

Each distinct word is looked at once, in Python. The rules then work on arrays, which is quick for a
million turns and has next to no overhead for ten.
"""

from __future__ import annotations

from collections.abc import Set
from functools import cache, cached_property
from itertools import count

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from callsift.core.arrays import Flags, Ints, spans
from callsift.privacy import abroad, cues, shapes
from callsift.privacy.marks import (
    COMMON,
    FOREIGN,
    LEARNED,
    LETTER,
    STOP,
    STOP_WORD,
    TITLE,
    TURN_END,
    UNKNOWN,
    WORD,
    Kind,
)
from callsift.privacy.requests import Turns, requested
from callsift.privacy.signs import plain_signs
from callsift.text.tokens import numbered

_ENDS = np.array([f" {end} " for end in (shapes.REPLY, shapes.MORE, shapes.LAST)], object)
_NO_FLAGS = np.zeros(0, bool)
_SHORT_TEXT = 10_000  # characters, which Python splits before Polars has started
_PLACEHOLDERS = {kind: f"[{kind.name}]" for kind in Kind}


class Stream:
    """`text` has all the turns in plain signs and digits, each character in its place."""

    def __init__(self, turns: Turns, ordinary: Set[str]) -> None:
        self.turns = turns
        ends = _ENDS[np.where(turns.last, 2, turns.goes_on)]
        self._original = "".join(map(str.__add__, turns.texts.to_list(), ends))
        self.text = plain_signs(self._original)
        distinct, chunk_ids = _numbered(self.text)
        keys, counts, table = shapes.tabled(distinct)
        vocabulary, key_ids = _numbered(keys)
        self.keys = dict(zip(vocabulary, count(), strict=False))

        own_counts = counts.take(chunk_ids)
        ids = spans((np.cumsum(counts) - counts).take(chunk_ids), own_counts)
        widths = np.fromiter(map(len, distinct), np.int64).take(chunk_ids) + 1
        self._chunk_start = np.repeat(np.cumsum(widths) - widths, own_counts)
        self._ids, self._starts, self._stops = ids, table["start"], table["stop"]
        self._digits = table["digits"].astype(np.int64)
        self.key = key_ids.take(ids)

        learned = np.fromiter(map(ordinary.__contains__, vocabulary), bool) * np.uint64(LEARNED)
        self.traits = (table["traits"] | learned.take(key_ids)).take(ids)
        cues.PHRASES.mark(table["word"].take(ids), self.traits)
        self.kinds = np.zeros(len(ids), np.uint8)

        self.sizes = np.diff(self.where(TURN_END).rows, prepend=-1)
        self.turn_starts = np.cumsum(self.sizes) - self.sizes
        self.turn = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.sizes -= 1 + shapes.REACH * turns.last
        self._translate()
        self.traits[self.where(cues.EMAIL).rows] &= ~np.uint64(cues.ADDRESS)
        self.said = np.bitwise_or.reduceat(self.traits, self.turn_starts)
        self.asked = requested(turns, self.said, self.sizes)

    def _translate(self) -> None:
        """Gives the tokens of foreign turns, and words in other scripts, their own traits."""
        signs = self.where(FOREIGN)
        self.foreign = np.zeros(len(self.sizes), bool)
        if not len(signs):
            return
        english = (self.traits & np.uint64(COMMON | STOP_WORD | LETTER)) == COMMON
        capitals = self.where(TITLE)
        english[capitals.rows[capitals.capital]] = False  # a title or a brand, in any language
        self.foreign = abroad.foreign_turns(
            np.bincount(signs.turn, minlength=len(self.sizes)),
            self._per_turn(english),
            self.turns.conversation,
        )
        self.traits[signs.rows] &= ~np.uint64(FOREIGN)
        own = np.zeros(len(self.key), bool)
        own[spans(self.turn_starts[self.foreign], self.sizes[self.foreign])] = True
        own[signs.rows[~signs.has(STOP_WORD)]] = True
        rows = np.flatnonzero(own | np.roll(own, 1))  # the token after a stretch ends its phrases
        if len(rows):
            ids = np.where(own[rows], self.key[rows], -1)
            self.traits[rows] = abroad.translated(self.traits[rows], self.keys, ids)

    @cached_property
    def english(self) -> Flags:
        """For each turn, whether its conversation is in English, where unknown words stand out."""
        owners = self.turns.conversation
        words, common, unknown = (
            np.bincount(owners, self.count(trait))[owners] for trait in (WORD, COMMON, UNKNOWN)
        )
        english: Flags = (common >= 0.3 * words) & (unknown <= 1 + 0.15 * words)
        return english & ~self.foreign

    def where(self, traits: int) -> Tokens:
        """The tokens that have any of these traits."""
        return Tokens(self, _any(self.traits, traits).nonzero()[0])

    def unmasked(self, traits: int) -> Tokens:
        found = self.where(traits)
        return found[found.kind() == 0]

    def count(self, traits: int) -> Ints:
        """For each turn, how many of its tokens have any of these traits."""
        return self._per_turn((self.traits & traits) != 0)

    def _per_turn(self, flags: Flags) -> Ints:
        return np.add.reduceat(flags, self.turn_starts, dtype=np.int32).astype(np.int64)

    def written(self) -> pl.Series:
        """The turns, with one placeholder for each run of masked tokens."""
        self.kinds[self.where(TURN_END).rows] = 0
        masked = Tokens(self, np.flatnonzero(self.kinds))
        first, last = (masked[masked.kind() != masked.kind(by)] for by in (-1, 1))
        kept = zip([0, *last.stop.tolist()], [*first.start.tolist(), None], strict=True)
        fills = [*map(_PLACEHOLDERS.__getitem__, first.kind().tolist()), ""]
        text = "".join(self._original[a:b] + fill for (a, b), fill in zip(kept, fills, strict=True))
        for end in (shapes.MORE, shapes.LAST):
            text = text.replace(end, shapes.REPLY)
        return pl.Series(text.split(_ENDS[0])[:-1], dtype=pl.String)


class Tokens:
    """Some tokens of a stream, in order. `by` looks that many tokens on, or back."""

    def __init__(self, stream: Stream, rows: Ints) -> None:
        self.stream, self.rows = stream, rows
        self._traits: dict[int, NDArray[np.uint64]] = {}

    def __getitem__(self, chosen: Flags | Ints) -> Tokens:
        is_flags = chosen.dtype == bool  # which `compress` takes several times faster
        return Tokens(self.stream, self.rows.compress(chosen) if is_flags else self.rows[chosen])

    def __len__(self) -> int:
        return len(self.rows)

    def moved(self, by: int | Ints | Flags) -> Tokens:
        return Tokens(self.stream, self.rows + by)

    def has(self, traits: int, by: int = 0) -> Flags:
        if not self.rows.size:  # as for most rules in one conversation
            return _NO_FLAGS
        if by not in self._traits:
            self._traits[by] = self.stream.traits.take(self.rows + by)
        return _any(self._traits[by], traits)

    def kind(self, by: int = 0) -> NDArray[np.uint8]:
        return self.stream.kinds[self.rows + by]

    def is_one_of(self, keys: str, by: int = 0) -> Flags:
        if not self.rows.size:
            return _NO_FLAGS
        known = self.stream.keys
        wanted = np.zeros(len(known), bool)
        for key in keys.split():
            if key in known:
                wanted[known[key]] = True
        return wanted[self.stream.key[self.rows + by]]

    def labelled(self, cue: int) -> Flags:
        """Whether the cue comes just before, but for words such as "is"."""
        return self._label.has(cue)

    def asked(self, cue: int) -> Flags:
        return _any(self.stream.asked[self.turn], cue)

    def near(self, cue: int) -> Flags:
        """Whether the cue is in the same turn, or was asked for."""
        return self.asked(cue) | self.beside(cue)

    def beside(self, cue: int) -> Flags:
        return _any(self.stream.said[self.turn], cue)

    def mask(self, *rules: tuple[Flags, int]) -> None:
        """The first rule that holds gives the kind, or 0 to leave the token alone."""
        kinds = first_match(*rules)
        self.stream.kinds[self.rows[kinds > 0]] = kinds[kinds > 0]

    @cached_property
    def capital(self) -> Flags:
        """Has a capital that the start of a sentence does not explain."""
        return self.has(TITLE) & ~self.has(STOP, -1)

    @cached_property
    def turn(self) -> Ints:
        return self.stream.turn[self.rows]

    @property
    def english(self) -> Flags:
        return self.stream.english[self.turn]

    @property
    def size(self) -> Ints:
        return self.stop - self.start

    @property
    def digits(self) -> Ints:
        return self.stream._digits[self.stream._ids[self.rows]]

    @property
    def start(self) -> Ints:
        return self._in_text(self.stream._starts)

    @property
    def stop(self) -> Ints:
        return self._in_text(self.stream._stops)

    def _in_text(self, places: Ints) -> Ints:
        """From places within chunks to places within the stream's text."""
        in_chunk: Ints = places[self.stream._ids[self.rows]]
        return np.add(self.stream._chunk_start[self.rows], in_chunk)

    @cached_property
    def _label(self) -> Tokens:
        label = self.moved(-1)
        for _ in range(4):
            label = Tokens(self.stream, label.rows - label.has(cues.LINK))
        return label


class Runs:
    """Runs of `members`, between which up to `gap` tokens may stand if all are `bridges`."""

    def __init__(self, members: Tokens, bridges: Tokens, gap: int) -> None:
        between = np.diff(members.rows) - 1
        bridged = np.searchsorted(bridges.rows, members.rows[1:]) - np.searchsorted(
            bridges.rows, members.rows[:-1], "right"
        )
        apart = (between > gap) | (bridged < between)
        self._starts = np.flatnonzero(np.concatenate([[True], apart])[: len(members)])
        self.size = np.diff(self._starts, append=len(members))
        self.first, self.last = members[self._starts], members[self._starts + self.size - 1]

    def total(self, values: ArrayLike) -> Ints:
        """The sum for each run. `values` go with the members."""
        return np.add.reduceat(values, self._starts, dtype=np.int64)

    def mask(self, *rules: tuple[Flags, int]) -> None:
        kinds = first_match(*rules)
        sizes = (self.last.rows - self.first.rows + 1) * (kinds > 0)
        self.first.stream.kinds[spans(self.first.rows, sizes)] = np.repeat(kinds, sizes)


def first_match(*rules: tuple[Flags, int]) -> NDArray[np.uint8]:
    kinds = np.zeros(len(rules[0][0]), np.uint8)
    for holds, kind in reversed(rules):
        kinds[holds] = kind
    return kinds


def _any(traits: NDArray[np.uint64], wanted: int) -> Flags:
    return (traits & _bits(wanted)).astype(bool)


@cache
def _bits(traits: int) -> NDArray[np.uint64]:
    """NumPy would make this array anew for each use of a scalar."""
    return np.array(traits, np.uint64)


def _numbered(text: str) -> tuple[list[str], Ints]:
    """The distinct pieces that a space follows, and each piece's place among them."""
    if len(text) < _SHORT_TEXT:
        return numbered(text.split(" ")[:-1])
    pieces = pl.Series([text]).str.split(" ").explode(empty_as_null=False).head(-1)
    distinct = pieces.unique()
    places = pieces.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return distinct.to_list(), places.astype(np.int64)
