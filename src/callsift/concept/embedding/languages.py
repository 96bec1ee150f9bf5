"""Keeping language out of the concepts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from callsift.concept.embedding import wording
from callsift.core.arrays import Floats, centred_by, centred_unit, unit
from callsift.text.language import LANGUAGE_SAMPLE, languages_of, shares_of

_ONE_LANGUAGE = 0.95
_SPELLING_WEIGHT, _JAPANESE_WEIGHT = 0.4, 2.0
_ASKED = 1_000  # sentences of each language
_SAME_MEANING, _FEWEST_PAIRS = 0.6, 5


def spoken_in(texts: Sequence[str]) -> pl.Series:
    """The language of each of the first texts."""
    return languages_of(pl.Series(texts[:LANGUAGE_SAMPLE], dtype=pl.String))


def language_count(texts: Sequence[str]) -> float:
    """How many languages of equal size would make as varied a mix."""
    return 1 / sum(share**2 for share in shares_of(spoken_in(texts)).values())


def language_directions(vectors: Floats, spoken: pl.Series) -> Floats:
    """Unit rows along which sentences of one meaning differ from language to language.

    A language's mean would not do: its speakers may ask for other things.
    """
    offsets = [vectors[:0]]
    if spoken.n_unique() > 1:
        centred = unit(centred_by(vectors[: len(spoken)], spoken.rank("dense").to_numpy()))
        # Two languages differ in one direction, so the largest needs none of its own.
        for code in list(shares_of(spoken))[1:]:
            own = np.flatnonzero(spoken == code)[:_ASKED]
            others = np.flatnonzero(spoken != code)
            cosines = centred[own] @ centred[others].T
            paired = cosines.max(axis=1) >= _SAME_MEANING
            if paired.sum() >= _FEWEST_PAIRS:
                gaps = vectors[own] - vectors[others[cosines.argmax(axis=1)]]
                offsets.append(gaps[paired].mean(axis=0, keepdims=True))
    return np.linalg.qr(np.vstack(offsets).T)[0].T


def spelling(texts: Sequence[str], spoken: pl.Series) -> Floats:
    """As a part of each sentence's vector. It would tell languages apart, so a mix gets none."""
    code, share = next(iter(shares_of(spoken).items()))
    if share < _ONE_LANGUAGE:
        return np.zeros((len(texts), 0), np.float32)
    if code == "ja":
        return _JAPANESE_WEIGHT * centred_unit(wording.japanese_stems(texts))
    return _SPELLING_WEIGHT * centred_unit(wording.spelling(texts))
