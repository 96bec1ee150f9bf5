"""What every method takes and gives."""

from typing import Any, Protocol

from numpy.typing import NDArray

from callsift.core.arrays import Ints
from callsift.core.corpus import Corpus
from callsift.core.encoder import Encoder
from callsift.core.progress import Progress
from callsift.core.result import Labels


class ReasonModel(Protocol):
    """A fitted method. It is frozen: a conversation's labels depend on that conversation alone."""

    @property
    def themes(self) -> Ints:
        """The theme of each reason, numbered from 0."""
        ...

    def label(self, corpus: Corpus) -> Labels: ...

    def to_parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """Settings that JSON can hold, and arrays."""
        ...


class Method(Protocol):
    def __call__(
        self,
        sample: Corpus,
        encoder: Encoder,
        *,
        reasons: int | None,
        seed: int,
        progress: Progress,
    ) -> ReasonModel: ...
