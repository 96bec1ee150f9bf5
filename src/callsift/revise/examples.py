"""From example sentences to the cases that ask the same."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import linalg

from callsift.core.arrays import Flags, Floats, Ints, unit
from callsift.core.corpus import AnyCorpus
from callsift.revise.lesson import Lesson
from callsift.revise.sorter import Ridge
from callsift.text.lexicon import is_content
from callsift.text.sentences import sentences
from callsift.text.tokens import Tokens

_CLOSE = 0.5
_BEST = 5
_SURELY, _SURELY_NOT = 0.9, 0.7  # of the closeness of the best matches
_ROUNDS = 3
_SEARCHED_TURNS = 100_000


def closeness(lesson: Lesson, examples: Sequence[Sequence[str]]) -> Floats:
    """How near the best sentence of each case's request is to each list of examples."""
    result = np.zeros((len(lesson), len(examples)), np.float32)
    said = sentences(lesson.requests.to_frame("text").with_row_index("case"))
    if said.is_empty():
        return result
    vectors = lesson.encoder.encode(said["text"].to_list())
    for at, texts in enumerate(examples):
        own = lesson.encoder.encode(texts)
        near = (vectors @ own.T).max(axis=1) + vectors @ unit(own.sum(axis=0, keepdims=True))[0]
        np.maximum.at(result[:, at], said["case"].to_numpy(), near / 2)
    return result


def best_matches(near: Floats) -> Ints:
    """For each case, the list of examples that it surely belongs to, or -1."""
    near = near * (near == near.max(axis=1, keepdims=True))
    sure = near >= np.maximum(_SURELY * _of_the_best(near), _CLOSE)
    return np.where(sure.any(axis=1), near.argmax(axis=1), -1)


def members_like(lesson: Lesson, examples: Sequence[str]) -> Flags:
    """The best matches of one list, and the cases that go as those do."""
    near = closeness(lesson, [examples])
    sure: Flags = best_matches(near) == 0
    if not sure.any():
        return sure
    ridge, wanted = Ridge(lesson.alike), sure.astype(np.float32)
    # The doubtful cases are neither for nor against: they get what the others predict for them.
    if len(doubtful := np.flatnonzero(~sure & (near >= _SURELY_NOT * _of_the_best(near))[:, 0])):
        block = ridge.inverse[doubtful]
        wanted[doubtful] = -linalg.solve(block[:, doubtful], block @ wanted)
    members = sure
    for _ in range(_ROUNDS):
        scores = ridge.unseen(wanted[:, None])[:, 0]
        members = sure | (scores > max(float(np.median(scores[members])) / 2, 0.1))
        wanted = members.astype(np.float32)
    return members


def sharing_words(corpus: AnyCorpus, examples: Sequence[str], count: int) -> Ints:
    """The conversations with most of the examples' rarer words, which a sample could miss."""
    tokens = Tokens.of(pl.Series(examples, dtype=pl.String))
    terms = tokens.terms.filter(is_content(tokens.words)).unique().to_list()
    if not terms:
        return np.zeros(0, np.int64)
    found = pl.col("text").str.to_lowercase().str.extract_many(terms).cast(pl.List(pl.Enum(terms)))
    parts, first = [], 0
    for batch in corpus.batches(_SEARCHED_TURNS):
        own = batch.turns.select(pl.col("conversation") + first, term=found)
        parts.append(own.explode("term", empty_as_null=False).unique())
        first += len(batch)
    uses = pl.concat(parts)
    rarity = ((len(corpus) / pl.len().over("term")).log() * 1_000).cast(pl.Int64)
    worth = uses.with_columns(worth=rarity).group_by("conversation").agg(pl.col("worth").sum())
    # Ties at the cut are all left out, so that the order of rows plays no part.
    best = worth.filter(pl.col("worth").rank("max", descending=True) <= count)
    return best["conversation"].to_numpy().astype(np.int64)


def _of_the_best(near: Floats) -> Floats:
    best = np.sort(near, axis=0)[-_BEST:]
    result: Floats = best.sum(axis=0) / max(len(best), 1)
    return result
