"""The encoder that needs no model."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from callsift.core.arrays import Floats, unit
from callsift.text.lexicon import is_content
from callsift.text.tokens import Tokens

_WIDTH = 1024


class WordEncoder:
    """Hashes the terms that carry a subject. Texts are close only if they share words."""

    def encode(self, texts: Sequence[str]) -> Floats:
        tokens = Tokens.of(pl.Series(texts, dtype=pl.String))
        codes = np.array([zlib.crc32(term.encode()) for term in tokens.terms], np.int64)
        # Random signs make words that share a column cancel out on average.
        values = np.where(codes & _WIDTH, 1, -1) * is_content(tokens.words).to_numpy()
        vectors = np.zeros((len(texts), _WIDTH), np.float32)
        np.add.at(vectors, (tokens.owners, codes[tokens.ids] % _WIDTH), values[tokens.ids])
        return unit(vectors)
