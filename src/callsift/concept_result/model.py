"""The saved classifier: a masker, a fitted method, and the sentences that it has seen."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.concept import method_named
from callsift.concept.distinct import keys
from callsift.concept.protocol import NONE, Classifier
from callsift.core.arrays import Flags, Ints
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.core.result import OTHER_ID
from callsift.encode import LateEncoder
from callsift.encode.default import is_multilingual
from callsift.labelling import mask_texts
from callsift.privacy import Masker
from callsift.store import ModelParts
from callsift.text.language import LANGUAGE_SAMPLE, languages_of, shares_of
from callsift.text.language_names import LanguageWarning, unseen_notes

NONE_NAME = "None of these"
_OWN = "seen/"


@dataclass(frozen=True)
class Concept:
    id: str  # lasts for life
    name: str
    typical: Sequence[str]


@dataclass(frozen=True)
class Seen:
    """The sentences that a model learned from, as sorted digests. They keep their concepts."""

    keys: NDArray[np.uint64]
    places: Ints
    corrected: Flags

    @classmethod
    def of(cls, texts: Sequence[str], places: Ints, corrected: Flags) -> Seen:
        digests = keys(pl.Series(texts, dtype=pl.String))
        order = np.argsort(digests)
        return cls(digests[order], places[order].astype(np.int32), corrected[order])

    def find(self, texts: pl.Series) -> tuple[Flags, Ints]:
        """Whether each text was seen, and if so where it stands."""
        wanted = keys(texts)
        at = np.searchsorted(self.keys, wanted) % len(self.keys)
        return (self.keys[at] == wanted) & texts.is_not_null().to_numpy(), at


@dataclass(frozen=True, repr=False)
class ConceptModel:
    facts: Mapping[str, Any]  # source, method, encoder, seed, notes, and the last id's number
    masker: Masker | None
    encoder: LateEncoder
    classifier: Classifier
    concepts: Sequence[Concept]  # in the classifier's order
    seen: Seen

    def classify(self, texts: pl.Series) -> pl.DataFrame:
        """`text` (masked), `concept_id`, `name` and `confidence`, which for a blank text is 0."""
        texts = masked(self.masker, texts)
        kinds = texts.drop_nulls().unique().sort()
        places, confidence = np.zeros(0, np.int64), np.zeros(0)
        if len(kinds):
            self._warn_of_languages(kinds)
            guessed, sureness = self.classifier.classify(
                kinds.str.replace_all(r"\s+", " ").to_list()
            )
            was_seen, at = self.seen.find(kinds)
            places = np.where(was_seen, self.seen.places[at], guessed)
            confidence = np.where(places == guessed, sureness, np.minimum(sureness, 1 - sureness))
            confidence = np.where(was_seen & self.seen.corrected[at], places != NONE, confidence)
        rows = kinds.search_sorted(texts.fill_null("")).to_numpy().astype(np.int64)
        rows[texts.is_null().to_numpy()] = -1
        return self.labelled(texts, np.append(places, NONE)[rows]).with_columns(
            confidence=np.append(confidence, 0)[rows].astype(np.float64).round(4)
        )

    def _warn_of_languages(self, texts: pl.Series) -> None:
        """A multilingual encoder carries the concepts over to languages that they never saw."""
        if not is_multilingual(self.facts["encoder_name"]):
            some = texts.gather_every(len(texts) // LANGUAGE_SAMPLE + 1)
            for note in unseen_notes(self.facts.get("languages"), shares_of(languages_of(some))):
                warnings.warn(note, LanguageWarning, stacklevel=4)

    def labelled(self, texts: pl.Series, places: Ints) -> pl.DataFrame:
        listed = [*((each.id, each.name) for each in self.concepts), (OTHER_ID, NONE_NAME)]
        names = pl.DataFrame(listed, ["concept_id", "name"], orient="row")
        return names[places % len(listed)].select(texts.alias("text"), pl.all())

    def to_parts(self) -> ModelParts:
        fitted, arrays = self.classifier.to_parts()
        settings = {
            "facts": dict(self.facts),
            "masker": self.masker.to_json() if self.masker else None,
            "concepts": [vars(concept) for concept in self.concepts],
            "fitted": fitted,
        }
        return ModelParts(settings, arrays | {_OWN + k: v for k, v in vars(self.seen).items()})

    @classmethod
    def from_parts(cls, parts: ModelParts, encoder: Any, progress: Progress) -> ConceptModel:
        saved = parts.settings
        if "concepts" not in saved:
            raise CallsiftError("This folder holds reasons, not concepts. Use `callsift assign`.")
        facts = saved["facts"]
        late = LateEncoder(facts["encoder"] if encoder is None else encoder, progress)
        arrays = dict(parts.arrays)
        seen = Seen(*(arrays.pop(_OWN + name) for name in Seen.__annotations__))
        return cls(
            facts,
            Masker.from_json(saved["masker"]) if saved["masker"] else None,
            late,
            method_named(facts["method"]).load(saved["fitted"], arrays, late),
            [Concept(**concept) for concept in saved["concepts"]],
            seen,
        )

    def __repr__(self) -> str:
        return f"ConceptModel(method={self.facts['method']!r}, concepts={len(self.concepts)})"


def masked(masker: Masker | None, texts: pl.Series) -> pl.Series:
    """Each distinct text is masked once. Nulls stay."""
    kinds = texts.drop_nulls().unique()
    if masker is None or kinds.is_empty():
        return texts
    return texts.replace(kinds, pl.Series(mask_texts(masker, kinds.to_list())))
