"""What every method takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Ints
from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.encoder import Encoder
from callsift.core.progress import Progress
from callsift.core.result import Labels
from callsift.options.topics import TopicOptions


@dataclass(frozen=True)
class Explanation:
    """What a method has to show besides its labels."""

    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)  # each saved as NAME.csv
    key_utterances: Sequence[tuple[str, ...]] = ()  # by reason, if it chooses its own
    notes: Sequence[str] = ()


class ReasonModel(Protocol):
    """A fitted method. It is frozen: a conversation's labels depend on that conversation alone."""

    @property
    def themes(self) -> Ints:
        """The theme of each reason, numbered from 0."""
        ...

    def label(self, corpus: Corpus) -> Labels: ...

    def explain(self, corpus: AnyCorpus) -> Explanation: ...

    def to_parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """Settings that JSON can hold, and arrays."""
        ...


@dataclass(frozen=True)
class Fitting:
    """What a method is asked to do. It learns from `sample`, whose order is a fair draw.

    `whole` is all of the masked corpus, for a method that looks further for rare reasons.
    """

    sample: Corpus
    encoder: Encoder
    reasons: int | None
    seed: int
    options: TopicOptions
    progress: Progress
    whole: AnyCorpus | None = None
    languages: pl.Series | None = None  # of the conversations in `sample`; without it, one


@dataclass(frozen=True)
class Method:
    fit: Callable[[Fitting], ReasonModel]
    load: Callable[[dict[str, Any], dict[str, NDArray[Any]], Encoder], ReasonModel]
    sample_conversations: int
