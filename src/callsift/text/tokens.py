"""Texts as runs of numbers, so that each distinct word is looked at only once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_LETTER = rf"[\w--[_{UNSPACED}]]"
ANY_PLACEHOLDER = r"\[[A-Z]+\]"
HOUR_OR_ORDINAL = r"\d(?:[ap]m|st|nd|rd|th)"
# A placeholder, a character of a script without spaces, a word or number, or a pause.
_TOKEN = (
    rf"{ANY_PLACEHOLDER}|[{UNSPACED}]|\d+(?:[:.,]\d+)+|{_LETTER}+(?:['\u2019]{_LETTER}+)?"
    r"|[.,:;?!\n\u3002\uff0c\uff01\uff1f]"
)
_NUMBER = "0"
_FEW_TEXTS, _FEW_BYTES = 100, 6_000


@dataclass(frozen=True)
class Tokens:
    """Text `i` is `written[ids[offsets[i]:offsets[i + 1]]]`. `written` has no set order."""

    written: pl.Series
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, texts: pl.Series) -> Tokens:
        if len(texts) <= _FEW_TEXTS and texts.estimated_size() < _FEW_BYTES:
            # For one conversation, each call of Polars costs more than Python's whole work.
            found = texts.str.extract_all(_TOKEN).to_list()
            distinct, places = numbered(chain.from_iterable(found))
            starts = np.cumsum([0, *map(len, found)])
            return cls(pl.Series(distinct, dtype=pl.String), places.astype(np.int32), starts)
        # Splitting at spaces is far quicker than the pattern, which then sees each chunk once.
        chunks, chunk_ids, chunk_offsets = _number(texts.str.split(" "))
        written, ids, offsets = _number(chunks.str.extract_all(_TOKEN))
        sizes = np.diff(offsets)[chunk_ids]
        ends = np.concatenate([[0], np.cumsum(sizes)])
        places = np.arange(ends[-1]) + np.repeat(offsets[chunk_ids] - ends[:-1], sizes)
        return cls(written, ids[places], ends[chunk_offsets])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def count(self, flagged: pl.Series) -> NDArray[np.intp]:
        """How many flagged tokens each text has. `flagged` goes with `written`."""
        return np.bincount(self.owners[flagged.to_numpy()[self.ids]], minlength=len(self))

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        """The text that each token stands in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def words(self) -> pl.Series:
        """`written` in lower case, with plain apostrophes."""
        return self.written.str.to_lowercase().str.replace_all("\u2019", "'", literal=True)

    @cached_property
    def terms(self) -> pl.Series:
        """`words` without their endings, and with all numbers alike."""
        # "2fa" and "5g" are words; "16:45", "3pm" and "tr1036" are numbers.
        number = rf"^(?:.*\d.*\d.*|\d|{HOUR_OR_ORDINAL})$"
        return stems(self.words.str.replace(number, _NUMBER))


def stems(words: pl.Series) -> pl.Series:
    return pl.Series(Stemmer.Stemmer("english", 0).stemWords(words.to_list()), dtype=pl.String)


def positions(values: pl.Series, among: pl.Series) -> NDArray[np.int32]:
    """Where each value stands in a list of distinct ones, or -1."""
    places = among.to_frame("value").with_row_index("place")
    found = values.to_frame("value").join(places, on="value", how="left", maintain_order="left")
    return found["place"].cast(pl.Int32).fill_null(-1).to_numpy()


def numbered(values: Iterable[str]) -> tuple[list[str], NDArray[np.int64]]:
    """The distinct ones of a few values, and each value's place among them."""
    known: dict[str, int] = {}
    places = np.array([known.setdefault(value, len(known)) for value in values], np.int64)
    return list(known), places


def _number(lists: pl.Series) -> tuple[pl.Series, NDArray[np.int32], NDArray[np.int64]]:
    offsets = np.concatenate([[0], np.cumsum(lists.list.len().to_numpy(), dtype=np.int64)])
    flat = lists.explode(empty_as_null=False)
    distinct = flat.unique()
    return distinct, positions(flat, distinct), offsets
