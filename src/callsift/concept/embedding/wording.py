"""Sentences as weighted words. These serve only while concepts are found, and are not saved."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from callsift.core.arrays import Floats, Ints, Sparse, presence, unit, unit_rows, with_values
from callsift.text.tokens import Tokens

_SPELLING_WIDTH = 512
_GRAM = 4


def terms_and_pairs(texts: Sequence[str]) -> Sparse:
    """TF-IDF of the terms and of neighbouring terms, in unit rows."""
    tokens = Tokens.of(pl.Series(texts, dtype=pl.String))
    is_word = tokens.words.str.contains(r"\w").to_numpy()[tokens.ids]
    terms = tokens.terms.rank("dense").to_numpy().astype(np.int64)[tokens.ids[is_word]]
    owners = tokens.owners[is_word]
    follows = np.diff(owners) == 0
    pairs = (terms[:-1] << 32 | terms[1:])[follows]
    kinds, columns = np.unique(np.append(terms, pairs), return_inverse=True)
    cells = np.append(owners, owners[1:][follows]), columns
    return _weighted(
        sparse.csr_array((np.ones(len(columns), np.float32), cells), (len(texts), len(kinds)))
    )


def spelling(texts: Sequence[str]) -> Floats:
    """TF-IDF of runs of letters, hashed into unit vectors. It sees through endings and typos."""
    tokens = Tokens.of(pl.Series(texts, dtype=pl.String))
    runs = [
        (at, zlib.crc32(f" {word} "[start : start + _GRAM].encode()))
        for at, word in enumerate(tokens.words)
        for start in range(max(len(word) + 3 - _GRAM, word.isalnum()))
    ]
    words, codes = np.array(runs, np.int64).reshape(-1, 2).T
    codes, columns = np.unique(codes, return_inverse=True)
    shape = len(tokens.words), len(codes)
    said = sparse.csr_array(
        (np.ones(len(tokens.ids), np.float32), tokens.ids, tokens.offsets), (len(texts), shape[0])
    )
    counts = said @ sparse.csr_array((np.ones(len(words), np.float32), (words, columns)), shape)
    return _hashed(_weighted(counts), codes)


def japanese_stems(texts: Sequence[str]) -> Floats:
    """In place of `spelling`: the kanji and katakana, alone and in pairs. Hiragana is grammar."""
    stems = pl.Series(texts, dtype=pl.String).str.replace_all(r"\p{Hiragana}+", " ")
    rows = terms_and_pairs(stems.to_list())
    return _hashed(rows, np.random.default_rng(0).permutation(rows.shape[1]))


def _hashed(rows: Sparse, codes: Ints) -> Floats:
    # Random signs make runs that share a column cancel out on average.
    signs = np.where(codes & _SPELLING_WIDTH, 1, -1).astype(np.float32)
    cells = np.arange(len(codes)), codes % _SPELLING_WIDTH
    hashing = sparse.csr_array((signs, cells), (len(codes), _SPELLING_WIDTH))
    return unit((rows @ hashing).toarray())


def _weighted(counts: Sparse) -> Sparse:
    """What only one sentence has makes it less like the others, and links it to none."""
    counts.sum_duplicates()
    users: Floats = presence(counts).sum(axis=0)
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + users))
    weighted = unit_rows(with_values(counts, rarity[counts.indices]))
    weighted.data[users[weighted.indices] == 1] = 0
    weighted.eliminate_zeros()
    return weighted
