"""All that a method asks of an encoder."""

from collections.abc import Sequence
from typing import Protocol

from callsift.core.arrays import Floats


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each of one or more texts, whatever the others in the call."""
        ...
