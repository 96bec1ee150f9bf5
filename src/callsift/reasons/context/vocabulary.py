"""The terms that a model knows, and texts as rows of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from callsift.core.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    presence,
    summing,
    unit_rows,
    with_values,
)
from callsift.text.tokens import Tokens, positions

_TERMS = 20_000
_SUBJECT_TERMS = 1_500
_PAIR_BUCKETS = 1 << 17
_GLUE = [*".,:;?!\n", "the", "a", "to", "i", "you", "is", "and", "that", "it", "of"]


@dataclass(frozen=True)
class Vocabulary:
    """`terms` begins with the subject terms, the common ones that name no place or brand."""

    terms: pl.Series
    content: Flags  # for each term: no filler, number, placeholder or part of an identity check
    rarity: Floats  # for each subject term: its inverse frequency among turns
    glossary: Mapping[str, str]  # in a mixed corpus: the terms that count as another one

    @classmethod
    def fit(
        cls,
        tokens: Tokens,
        conversations: Ints,
        content: pl.Series,
        names: pl.Series,
        glossary: Mapping[str, str],
    ) -> Vocabulary:
        """`content` goes with `tokens.written`. The terms in `names` are no subjects."""
        terms = _glossed(tokens, glossary)
        # "Likely" shares its term with "like", so the commoner word decides.
        votes = np.where(content, 1, -1)
        votes *= np.bincount(tokens.ids, minlength=len(votes))
        known = (
            pl.DataFrame({"term": terms, "content": votes})
            .group_by("term")
            .agg(pl.col("content").sum() > 0)
            .sort("term")
        )
        turns = term_rows(tokens, positions(terms, known["term"])[tokens.ids], known.height)
        turns.sum_duplicates()
        count = int(conversations.max(initial=0)) + 1
        spread: Floats = presence(summing(conversations, count) @ turns).sum(axis=0)
        # A word from one conversation teaches nothing, unless there are hardly any others.
        rare = 1 if count < 50 else 2
        thin = pl.col("spread") < rare + (count > 200)
        left_out = thin | pl.col("term").is_in([*names, *_GLUE])
        known = (
            known.with_columns(spread=spread, turns=presence(turns).sum(axis=0))
            .with_columns(left_out=left_out)
            .filter(pl.col("spread") >= rare)
            .sort("spread", descending=True, maintain_order=True)
            .head(_TERMS)
            .sort("left_out", maintain_order=True)
        )
        subjects = known.filter(~pl.col("left_out")).head(_SUBJECT_TERMS)
        rarity = np.log1p(len(tokens) / subjects["turns"].to_numpy()).astype(np.float32)
        return cls(known["term"], known["content"].to_numpy(), rarity, glossary)

    def look_up(self, tokens: Tokens) -> Terms:
        terms = _glossed(tokens, self.glossary)
        return Terms(self, tokens, positions(terms, self.terms)[tokens.ids])


@dataclass(frozen=True)
class Terms:
    """Texts in a vocabulary's terms. Each method returns a row for each text."""

    vocabulary: Vocabulary
    tokens: Tokens
    columns: Ints  # for each token: its term, or -1

    def has_content(self) -> Flags:
        content = np.append(self.vocabulary.content, False)[self.columns]
        return np.bincount(self.tokens.owners, content, len(self.tokens)) > 0

    def subjects(self) -> Sparse:
        """The subject terms, weighted by rarity, at unit length."""
        rarity = self.vocabulary.rarity
        columns = np.where(self.columns < len(rarity), self.columns, -1)
        rows = term_rows(self.tokens, columns, len(rarity))
        rows.sum_duplicates()
        return unit_rows(with_values(rows, rarity[rows.indices]))

    def phrases(self) -> Sparse:
        """The count of each term, and then of each hashed pair of neighbouring terms."""
        size, owners = len(self.vocabulary.terms), self.tokens.owners
        left, right = self.columns[:-1], self.columns[1:]
        whole = (left >= 0) & (right >= 0) & (owners[:-1] == owners[1:])
        columns = np.full((len(owners), 2), -1, np.int32)
        columns[:, 0] = self.columns
        columns[:-1, 1] = np.where(whole, (left * 40_503 + right) % _PAIR_BUCKETS + size, -1)
        return term_rows(self.tokens, columns.ravel(), size + _PAIR_BUCKETS, per_token=2)


def _glossed(tokens: Tokens, glossary: Mapping[str, str]) -> pl.Series:
    return tokens.terms.replace(glossary) if glossary else tokens.terms


def term_rows(tokens: Tokens, columns: Ints, width: int, per_token: int = 1) -> Sparse:
    """A 1 for each column that is not -1. Repeats stay apart, and add up in any product."""
    kept = np.flatnonzero(columns >= 0)
    starts = np.searchsorted(kept, tokens.offsets * per_token).astype(np.int32)
    values = np.ones(len(kept), np.float32)
    return sparse.csr_array((values, columns[kept], starts), (len(tokens), width))
