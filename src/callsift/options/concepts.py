"""The options of `concepts` and `classify`."""

from dataclasses import dataclass
from typing import Any

from callsift.options.analysis import RunOptions, device_option
from callsift.options.group import Group, option
from callsift.options.nbest import NbestOptions

# `nbest` needs an encoder only to choose among names, which is not worth a download.
ENCODERS = {"embedding": "sentence-transformers/all-mpnet-base-v2", "nbest": "words"}
MOST_CONCEPTS = 1000


@dataclass(frozen=True)
class ConceptOptions(Group):
    TITLE = "finding concepts"

    method: str = option("embedding", "how concepts are found", choices=tuple(ENCODERS))
    concepts: int | None = option(
        None,
        "how many concepts; default: chosen from the data",
        kind=int,
        metavar="N",
        limits=(1, MOST_CONCEPTS),
    )
    encoder: Any = option(
        None,
        "a Hugging Face model, a model's folder, or `words`; default: chosen by the language",
        metavar="NAME_OR_DIR",
    )
    device: str = device_option()


@dataclass(frozen=True)
class SentenceOptions(Group):
    TITLE = "reading sentences"

    text_column: str | None = option(None, "the column with the sentences", metavar="NAME")
    reason: str | None = option(
        None, "of an `analyze` result, only this reason's requests", metavar="ID"
    )


@dataclass(frozen=True)
class ClassifyOptions(Group):
    TITLE = "the classifier"

    encoder: Any = option(None, "where its encoder is now, if that has moved", metavar="DIR")
    device: str = device_option()


CONCEPTS = (ConceptOptions, SentenceOptions, RunOptions, NbestOptions)
CLASSIFY = (SentenceOptions, ClassifyOptions)
