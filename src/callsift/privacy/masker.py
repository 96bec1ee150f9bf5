"""The masking stage: fitted once, frozen, and then a function of one conversation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.core.corpus import AnyCorpus, Corpus
from callsift.privacy import abroad, cues, lexicon, marks, names, numbers, other_names, shapes
from callsift.privacy.addresses import mask_addresses
from callsift.privacy.credentials import mask_credentials, mask_joined
from callsift.privacy.emails import mask_emails
from callsift.privacy.metadata import Metadata
from callsift.privacy.other_addresses import mask_other_addresses
from callsift.privacy.requests import UNKNOWN_SPEAKER, Turns
from callsift.privacy.signs import UNSEEN
from callsift.privacy.spreading import conversations_with, spread
from callsift.privacy.stream import Stream
from callsift.privacy.unspaced import mask_unspaced

_ENDS = f"[{shapes.REPLY}{shapes.MORE}{shapes.LAST}]"
_REDACTED = re.compile(r"\[(?:PII|REDACTED|SSN|PIN|[A-Z]+(?:_[A-Z]+)+)\]")
_FIT_BYTES, _PART_BYTES = 800_000, 1_000_000


@dataclass(frozen=True)
class Masker:
    """Replaces personal details with placeholders. `ordinary` words are never taken for rare."""

    ordinary: tuple[str, ...] = ()

    @classmethod
    def fit(cls, sample: AnyCorpus) -> Masker:
        """Learns the words that many conversations use and few announce as a detail.

        A name can recur in hundreds of conversations, so being frequent is not enough.
        """
        used: Counter[str] = Counter()
        announced: Counter[str] = Counter()
        things: Counter[str] = Counter()
        for part in _parts(_thin(sample)):
            if part.turns.is_empty():
                continue
            stream = Stream(_turns(part, []), frozenset())
            _mask_evident(stream)
            spread(stream, Metadata(part.metadata).known_words())
            words = stream.where(marks.WORD)
            words = words[~words.has(marks.COMMON) & (words.kind() != marks.Kind.ADDRESS)]
            used.update(conversations_with(words))
            announced.update(conversations_with(words[words.kind() > 0]))
            things.update(conversations_with(words[words.has(cues.BEFORE_THING, -1)]))
        ordinary = (it for it in used if _is_ordinary(it, used[it], announced[it], things[it]))
        return cls(tuple(sorted(ordinary)))

    def mask(self, corpus: Corpus) -> Corpus:
        """The same turns and metadata, with placeholders for personal details."""
        if corpus.turns.estimated_size() < _PART_BYTES / 10:  # spares one conversation the cutting
            text, metadata = self._masked(corpus)
            return replace(corpus.with_text(text), metadata=metadata)
        texts, tables = zip(*map(self._masked, _parts(corpus)), strict=True)
        return replace(corpus.with_text(pl.concat(texts)), metadata=pl.concat(tables))

    def to_json(self) -> dict[str, Any]:
        return {"ordinary": list(self.ordinary)}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Masker:
        return cls(tuple(saved["ordinary"]))

    def _masked(self, corpus: Corpus) -> tuple[pl.Series, pl.DataFrame]:
        metadata = Metadata(corpus.metadata)
        turns = _turns(corpus, metadata.prose)
        texts = turns.texts
        if len(texts):
            stream = Stream(turns, self._ordinary)
            _mask_evident(stream)
            names.mask_unannounced(stream)
            other_names.mask_unannounced(stream)
            spread(stream, known := metadata.known_words())
            texts = mask_unspaced(stream.written(), stream, known)
        spoken = corpus.turns.height
        return texts[:spoken], metadata.masked(texts[spoken:].to_list())

    @cached_property
    def _ordinary(self) -> frozenset[str]:
        return frozenset(self.ordinary)


def forget_words() -> None:
    """Frees the word lists, and what was noted of each word, once a large input is masked."""
    for kept in (shapes._packed, shapes._described, lexicon._lists, abroad._known):
        kept.cache_clear()


def _mask_evident(stream: Stream) -> None:
    """All that a shape or a cue gives away. Each rule leaves alone what earlier ones masked."""
    mask_emails(stream)
    numbers.mask_spelled(stream)
    mask_addresses(stream)
    mask_other_addresses(stream)
    numbers.mask_spaced_codes(stream)
    numbers.mask_dates(stream)
    numbers.mask_dictated(stream)
    numbers.mask_numbers(stream)
    numbers.mask_codes(stream)
    mask_credentials(stream)
    mask_joined(stream)
    names.mask_announced(stream)
    other_names.mask_announced(stream)


def _is_ordinary(word: str, used: int, announced: int, as_thing: int) -> bool:
    """The counts are of conversations. A likely name needs far more evidence than another word."""
    if used < 4 or word in lexicon.FREQUENT_NAMES:
        return False
    traits = lexicon.traits_of(word) | (not word.isascii() and abroad.is_listed(word)) * marks.NAME
    if traits & marks.NAME or (traits & marks.STRANGE and 2 * announced > as_thing):
        return used >= 10 and announced <= 0.1 * used
    return announced <= 0.25 * used


def _parts(corpus: Corpus) -> Iterable[Corpus]:
    """A token takes far more memory than its text, so few are held at once."""
    size = int(corpus.sizes.sum())
    if size <= _PART_BYTES:
        return [corpus]
    return corpus.batches(1 + corpus.turns.height * _PART_BYTES // size)


def _turns(corpus: Corpus, prose: list[tuple[int, str]]) -> Turns:
    """The turns, and after them each cell of free text as a turn that stands alone."""
    texts = pl.concat([corpus.turns["text"], pl.Series([it for _, it in prose], dtype=pl.String)])
    odd = texts.str.contains(f"{_ENDS}|{UNSEEN}|{_REDACTED.pattern}").arg_true()
    if len(odd):
        seen = texts[odd].str.replace_all(_ENDS, "\ufffd").str.replace_all(UNSEEN, "")
        texts = texts.scatter(odd, [_REDACTED.sub(_placeholder, it) or "\ufffd" for it in seen])
    owners = corpus.owners
    speakers = np.nan_to_num(corpus.turns["speaker"].to_physical().to_numpy(), nan=UNKNOWN_SPEAKER)
    return Turns(
        texts,
        np.concatenate([owners, np.array([row for row, _ in prose], np.int64)]),
        np.concatenate([speakers.astype(np.int64), np.full(len(prose), UNKNOWN_SPEAKER)]),
        np.concatenate([np.diff(owners, append=-1) != 0, np.ones(len(prose), bool)]),
    )


def _placeholder(marker: re.Match[str]) -> str:
    """For a vendor's own marker, which would else be taken for a word."""
    words = marker[0].strip("[]").replace("CREDIT", "CARD").split("_")
    return f"[{next((word for word in words if word in marks.Kind.__members__), 'SECRET')}]"


def _thin(corpus: AnyCorpus) -> Corpus:
    """A sample of conversations. Sizes, scrambled, ignore row order and cost less than a digest."""
    sizes = corpus.sizes
    total = int(sizes.sum())
    wanted = min(max(_FIT_BYTES, total // 5), 10 * _FIT_BYTES)
    if total <= wanted:
        return corpus.take(np.arange(len(corpus)))
    lots = sizes * 2_654_435_761 % 2**32
    turns = np.diff(corpus.offsets)
    limit = np.quantile(lots, wanted / total, weights=turns, method="inverted_cdf")
    rows: Ints = np.flatnonzero(lots <= limit)
    if sizes[rows].sum() > 1.5 * wanted:  # Many have the same size.
        rows = corpus.sample_rows(1 + corpus.turn_count * wanted // total, seed=0)
    return corpus.take(rows)
