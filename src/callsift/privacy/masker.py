"""The masking stage: fitted once, frozen, and then a function of one conversation."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from callsift.core.corpus import Corpus
from callsift.privacy import metadata
from callsift.privacy.codes import HAS_CODE, mask_codes, mask_passwords
from callsift.privacy.contacts import mask_addresses, mask_emails
from callsift.privacy.lexicon import COMMON, FREQUENT, WORDLIKE
from callsift.privacy.marks import MARKS, TEXT, edit
from callsift.privacy.names import mask_names
from callsift.privacy.requests import with_requests

_FIT_TURNS = 10_000
_MIN_CONVERSATIONS = 4


@dataclass(frozen=True)
class Masker:
    """Replaces personal details with placeholders. `ordinary` words are never taken for rare."""

    ordinary: tuple[str, ...] = ()

    @classmethod
    def fit(cls, sample: Corpus) -> Masker:
        """Learns the words that many conversations use in lower case and few use as a detail.

        A name can recur in hundreds of conversations, so being frequent is not enough.
        """
        sample = _thin(sample)
        written = _conversations_with_word(sample.turns.with_columns(TEXT.str.to_lowercase()))
        plain = _conversations_with_word(cls().mask(sample).turns)
        words = plain.join(written, on="word", suffix="_written").filter(
            pl.col("len") >= _MIN_CONVERSATIONS,
            pl.col("len") >= 0.6 * pl.col("len_written"),
            ~pl.col("word").is_in(COMMON + FREQUENT + WORDLIKE),
        )
        return cls(tuple(words["word"].sort()))

    def mask(self, corpus: Corpus) -> Corpus:
        """The same turns and metadata, with placeholders for personal details."""
        cells = metadata.cells(corpus.metadata)
        spoken = with_requests(corpus.turns.select("conversation", "speaker", "text"))
        prose = cells.filter("prose").select(
            "conversation", text="value", asked=pl.lit(0, pl.UInt16)
        )
        turns = pl.concat([spoken.drop("speaker"), prose], rechunk=True)
        turns = edit(
            turns,
            TEXT.str.contains(MARKS),
            lambda odd: odd["text"].str.replace_all(MARKS, "\ufffd"),
        )
        ordinary = [*COMMON, *self.ordinary]
        turns = mask_emails(mask_passwords(turns))
        turns = edit(
            turns,
            TEXT.str.contains(HAS_CODE),
            lambda coded: mask_codes(mask_addresses(coded), ordinary)["text"],
        )
        text = mask_names(turns, metadata.known_words(cells), ordinary)["text"]
        masked = metadata.masked(corpus.metadata, cells, text[spoken.height :])
        return replace(corpus.with_text(text[: spoken.height]), metadata=masked)

    def to_json(self) -> dict[str, Any]:
        return {"ordinary": list(self.ordinary)}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Masker:
        return cls(tuple(saved["ordinary"]))


def _thin(corpus: Corpus) -> Corpus:
    """About `_FIT_TURNS` turns. Sizes, scrambled, ignore row order and cost less than a digest."""
    if corpus.turns.height <= _FIT_TURNS:
        return corpus
    sizes = np.bincount(corpus.turns["conversation"], corpus.turns["text"].str.len_bytes())
    lots = sizes.astype(np.int64) * 2_654_435_761 % 2**32
    limit = np.quantile(lots[corpus.turns["conversation"]], _FIT_TURNS / corpus.turns.height)
    return corpus.take(np.flatnonzero(lots <= limit))


def _conversations_with_word(turns: pl.DataFrame) -> pl.DataFrame:
    """How many conversations hold each word that is all in lower case."""
    words = turns.select("conversation", word=TEXT.str.split(" ")).explode(
        "word", empty_as_null=False
    )
    words = words.with_columns(pl.col("word").str.strip_chars('.,!?;:"()\n'))
    counts = words.unique().group_by("word").len()
    return counts.filter(pl.col("word").str.contains(r"^\p{Ll}{2,}$"))
