"""Conversations as columns."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Ints, places_in_runs, spans

SPEAKER = pl.Enum(["customer", "agent", "bot"])
MAY_BE_CUSTOMER = (pl.col("speaker") == "customer").fill_null(True)

CONVERSATION_SCHEMA = pl.Schema(
    {"id": pl.String(), "date": pl.Datetime("us"), "handle_seconds": pl.Float64()}
)
TURN_SCHEMA = pl.Schema(
    {
        "conversation": pl.UInt32(),
        "speaker": SPEAKER,
        "text": pl.String(),
        "start": pl.Float64(),
        "end": pl.Float64(),
    }
)


class AnyCorpus(ABC):
    """Conversations of any number, whose turns may be on disk.

    `conversations` has a row for each, with a unique id; its date is in UTC. `metadata` has the
    same rows (or no columns at all) and holds the export's other fields as text. Turns are reached
    through a sample that is taken, or a batch at a time.
    """

    conversations: pl.DataFrame
    metadata: pl.DataFrame

    @property
    @abstractmethod
    def offsets(self) -> Ints:
        """Conversation `i` owns the turns from `offsets[i]` up to `offsets[i + 1]`."""

    @property
    @abstractmethod
    def sizes(self) -> Ints:
        """The bytes of text in each conversation."""

    @property
    @abstractmethod
    def keys(self) -> NDArray[np.uint64]:
        """A hash of who said what in each conversation. Ids, times and row order play no part."""

    @abstractmethod
    def take(self, rows: Ints) -> Corpus:
        """These conversations, in this order. One call may read all of the turns."""

    @abstractmethod
    def batches(self, turns: int) -> Iterator[Corpus]:
        """Runs of whole conversations, in order, of up to about `turns` turns each."""

    def __len__(self) -> int:
        return self.conversations.height

    @property
    def turn_count(self) -> int:
        return int(self.offsets[-1])

    def turn_rows(self, rows: Ints) -> Ints:
        """Where the turns of these conversations are, in this order."""
        return spans(self.offsets[rows], self.offsets[rows + 1] - self.offsets[rows])

    def lots(self, seed: int, *unlike: pl.Series) -> NDArray[np.uint64]:
        """A random number for each conversation, drawn by its content and the seed.

        Copies of one text get a number each, in the order of what is `unlike` among them.
        """
        lots = self.keys.copy()
        keys = pl.Series("key", lots)
        if (copied := keys.is_duplicated()).any():
            told = self.conversations.select("handle_seconds", "date", "id")
            columns = [it.alias(f"by{at}") for at, it in enumerate([keys, *unlike, *told])]
            copies = pl.DataFrame(columns).with_row_index("row").filter(copied)
            rows = copies.sort(pl.exclude("row"))["row"].to_numpy()
            place = places_in_runs(lots[rows].view(np.int64)).astype(np.uint64)
            lots[rows] = np.where(place, _mixed(lots[rows] + _mixed(place)), lots[rows])
        return _mixed(lots ^ np.uint64(seed)) if seed else lots

    def sample_rows(self, turns: int, seed: int) -> Ints:
        """Conversations of about `turns` turns in all, chosen and ordered by their content."""
        lengths = np.diff(self.offsets)
        rows = np.argsort(self.lots(seed), kind="stable")
        rows = rows[lengths[rows] > 0]
        result: Ints = rows[np.cumsum(lengths[rows]) - lengths[rows] < turns]
        return result


@dataclass(frozen=True)
class Corpus(AnyCorpus):
    """Whole conversations in memory.

    `turns` is sorted by `conversation`, a row number in the other two frames, and then in the order
    spoken. Its text is never blank, its speaker is null where unknown, and its times are seconds,
    since 1970 or since the conversation began. A conversation may have no turns.
    """

    conversations: pl.DataFrame
    turns: pl.DataFrame
    metadata: pl.DataFrame

    @classmethod
    def of_texts(cls, texts: pl.Series) -> Corpus:
        """A conversation of one turn for each text."""
        conversations = pl.DataFrame(schema=CONVERSATION_SCHEMA).clear(len(texts))
        turns = pl.DataFrame(schema=TURN_SCHEMA).clear(len(texts))
        rows = pl.int_range(pl.len(), dtype=pl.UInt32)
        return cls(
            conversations.with_columns(id=rows.cast(pl.String)),
            turns.with_columns(conversation=rows, text=texts),
            pl.DataFrame(),
        )

    @classmethod
    def of_rows(
        cls,
        conversations: pl.DataFrame,
        metadata: pl.DataFrame,
        rows: Ints | slice,
        turns: pl.DataFrame,
    ) -> Corpus:
        """Some rows of the two frames, with their turns."""
        return cls(conversations[rows], turns, metadata[rows] if metadata.width else metadata)

    @property
    def owners(self) -> Ints:
        """The conversation of each turn."""
        return self.turns["conversation"].to_numpy().astype(np.int64)

    @cached_property
    def offsets(self) -> Ints:
        return np.searchsorted(self.owners, np.arange(len(self) + 1)).astype(np.int64)

    @cached_property
    def sizes(self) -> Ints:
        lengths = self.turns["text"].str.len_bytes().to_numpy()
        return np.bincount(self.owners, lengths, len(self)).astype(np.int64)

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        line = pl.concat_str(pl.col("speaker").cast(pl.String), "text", ignore_nulls=True)
        scripts = self.turns.group_by("conversation").agg(
            script=("0\n" + line.str.join("\n")).cast(pl.Binary)
        )
        digests = b"".join(
            hashlib.blake2b(script, digest_size=8).digest() for script in scripts["script"]
        )
        keys = np.zeros(len(self), np.uint64)
        keys[scripts["conversation"].to_numpy()] = np.frombuffer(digests, "<u8")
        return keys

    def with_text(self, text: pl.Series) -> Corpus:
        return replace(self, turns=self.turns.with_columns(text=text))

    def take(self, rows: Ints) -> Corpus:
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        turns = self.turns[self.turn_rows(rows)]
        owners = pl.Series(np.repeat(np.arange(len(rows), dtype=np.uint32), lengths))
        turns = turns.with_columns(conversation=owners)
        return Corpus.of_rows(self.conversations, self.metadata, rows, turns)

    def batches(self, turns: int) -> Iterator[Corpus]:
        cuts = np.flatnonzero(np.diff(self.offsets[:-1] // turns)) + 1
        for rows in np.split(np.arange(len(self)), cuts):
            yield self.take(rows) if len(cuts) else self


def joined_texts(texts: pl.Series, owners: Ints | pl.Series, count: int, between: str) -> pl.Series:
    """The texts of each of `count` owners as one, which is empty where there are none."""
    rows = pl.DataFrame({"owner": owners, "text": texts})
    joined = rows.group_by("owner").agg(pl.col("text").str.join(between))
    return pl.repeat("", count, eager=True).scatter(joined["owner"], joined["text"])


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    values = values * np.uint64(0x9E3779B97F4A7C15)
    result: NDArray[np.uint64] = (values ^ (values >> 32)) * np.uint64(0xD6E8FEB86659FD93)
    return result
