"""All that a method asks of an encoder."""

from collections.abc import Sequence
from typing import Protocol

from callsift.core.arrays import Floats


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each of one or more texts, whatever the others in the call."""
        ...


def on_gpu(encoder: Encoder) -> bool:
    """If so, a method can afford to encode every text, and need estimate no vector."""
    return getattr(encoder, "on_gpu", False)
