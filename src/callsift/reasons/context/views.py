"""Three views of a segment, which err in different ways."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from callsift.core.arrays import (
    Floats,
    Ints,
    Sparse,
    centred_by,
    places_in_runs,
    summing,
    unit,
    unit_rows,
)
from callsift.core.encoder import Encoder, on_gpu
from callsift.core.threads import in_parallel
from callsift.reasons.context.languages import level
from callsift.reasons.context.space import ContextSpace
from callsift.reasons.context.thrift import sentence_vectors
from callsift.reasons.context.vocabulary import Vocabulary
from callsift.text.sentences import sentences
from callsift.text.tokens import Tokens

_MOST, _MOST_ON_GPU = 4, 1_000  # of a segment's turns, and then of their sentences
_LESSONS = 600
_FULL_SENTENCE = 6
_WEIGHTS = (1.0, 0.8, 1.4)  # meaning, context, words
_WORTH = 0.25
_LEAST_FAITH = 0.1


@dataclass(frozen=True)
class Views:
    meaning: Floats  # the encoder's vectors of its most telling sentences
    context: Floats  # its turns in the context space
    words: Sparse  # its subject terms, weighted like its turns
    languages: Ints
    faith: float  # in `words`

    @classmethod
    def of(
        cls,
        turns: pl.DataFrame,
        segments: Ints,
        subjects: Sparse,
        vocabulary: Vocabulary,
        space: ContextSpace,
        encoder: Encoder,
        languages: Ints,
    ) -> Views:
        """`segments` numbers the segment of each turn, from 0 and in order.

        `languages` has an entry for each segment.
        """
        count = int(segments[-1]) + 1
        # A segment's reason is best stated early, and by the customer.
        from_customer = (turns["speaker"] == "customer").fill_null(False).to_numpy()
        standing = (1 + from_customer) / (1 + places_in_runs(segments) / 4)
        vectors = space.vectors(subjects)
        telling = space.telling(vectors)
        context = summing(segments, count, standing * np.sqrt(telling)) @ vectors
        weights = standing * telling * _fullness(subjects)
        words = unit_rows((summing(segments, count, weights) @ subjects).sqrt())

        rows = turns.select("text").with_columns(
            segment=segments, standing=standing, weight=weights
        )
        most = _MOST_ON_GPU if on_gpu(encoder) else _MOST
        said = sentences(_best(rows, most)).with_row_index("row")
        terms = vocabulary.look_up(Tokens.of(said["text"])).subjects()
        weights = space.telling(space.vectors(terms)) * _fullness(terms)
        said = _best(said.with_columns(weight=pl.col("standing") * weights), most)
        # Each segment's best sentence comes first, and so is the likeliest to be encoded.
        said = said.sort("place", maintain_order=True)
        # Without context to learn from, the encoder is the only good view.
        lessons = int(_LESSONS * (4 - 3 * space.trust))
        encoded = sentence_vectors(said["text"], terms[said["row"].to_numpy()], encoder, lessons)
        pooling = summing(said["segment"].to_numpy(), count, said["weight"].to_numpy())
        meaning = unit(pooling @ centred_by(encoded, languages[said["segment"].to_numpy()]))
        context = unit(centred_by(unit(context), languages)) * space.trust
        # The glossary too needs context. Without it, words say little across languages.
        faith = _LEAST_FAITH + (1 - _LEAST_FAITH) * space.trust if languages.any() else 1
        return cls(meaning, context, words, languages, faith)

    def take(self, rows: Ints) -> Views:
        parts = self.meaning[rows], self.context[rows], self.words[rows], self.languages[rows]
        return Views(*parts, self.faith)

    def similarity(self) -> Floats:
        """The weighted mean of the views' cosines, for each pair of segments."""
        words = unit(centred_by(self.words.toarray(), self.languages)) * self.faith**0.5
        joined = np.hstack([self.meaning, self.context, words])
        del words
        widths = [view.shape[1] for view in (self.meaning, self.context, self.words)]
        joined *= np.repeat(np.sqrt(_WEIGHTS, dtype=np.float32), widths)
        first, second = in_parallel(lambda half: half @ half.T, np.array_split(unit(joined), 2, 1))
        first += second
        level(first, self.languages)
        return first


def _fullness(subjects: Sparse) -> Floats:
    """One rare word has unit length too, but says less than a sentence."""
    return np.clip(np.diff(subjects.indptr) / _FULL_SENTENCE, 0.01, 1).astype(np.float32)


def _best(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    weight = pl.col("weight")
    ranked = rows.with_columns(place=weight.rank("ordinal", descending=True).over("segment"))
    return ranked.filter(pl.col("place") <= count, weight >= _WORTH * weight.max().over("segment"))
