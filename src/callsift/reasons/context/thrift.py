"""Spending the encoder only on sentences that bring something new."""

import numpy as np
import polars as pl
from scipy import linalg

from callsift.core.arrays import Floats, Ints, Sparse, unit
from callsift.core.encoder import Encoder, on_gpu
from callsift.text.lexicon import is_content
from callsift.text.tokens import Tokens

_RIDGE = 0.5
_NOVEL = 0.4


def sentence_vectors(texts: pl.Series, subjects: Sparse, encoder: Encoder, lessons: int) -> Floats:
    """The encoder's vector for each text, or an estimate where its words are familiar.

    The first `lessons` distinct texts are encoded, and a ridge regression learns their vectors from
    their terms. Up to half as many again are encoded because much of their content is new to it.
    """
    distinct = np.flatnonzero(texts.is_first_distinct().to_numpy())
    if on_gpu(encoder) or len(distinct) <= 1.5 * lessons:
        return encoder.encode(texts.to_list())
    known = distinct[:lessons]
    taught = encoder.encode(texts.gather(known).to_list())
    mean, examples = taught.mean(axis=0), subjects[known]
    overlap = examples @ examples.T.toarray() + _RIDGE * np.eye(lessons, dtype=np.float32)
    table = examples.T @ linalg.cho_solve(linalg.cho_factor(overlap), taught - mean)
    vectors = unit(mean + subjects @ table)
    vectors[known] = taught
    if len(novel := _novel(texts, known)[: lessons // 2]):
        vectors[novel] = encoder.encode(texts.gather(novel).to_list())
    return vectors


def _novel(texts: pl.Series, known: Ints) -> Ints:
    tokens = Tokens.of(texts)
    seen = tokens.terms.gather(tokens.ids[np.isin(tokens.owners, known)]).unique()
    content = is_content(tokens.words)
    new = content & ~tokens.terms.is_in(seen.to_list())
    sizes, news = tokens.count(content), tokens.count(new)
    return np.flatnonzero((news > _NOVEL * sizes) & (sizes > 1))
