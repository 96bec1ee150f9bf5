"""How turns follow each other, and what the turns just before each one asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Flags, Ints
from callsift.privacy import cues
from callsift.privacy.marks import NUMERAL

_Value = TypeVar("_Value", bound=np.generic)

UNKNOWN_SPEAKER = -1
_TERSE, _NOD = 5, 2  # tokens in "Account ID and zip", and in "Go on"


@dataclass(frozen=True)
class Turns:
    texts: pl.Series
    conversation: Ints
    speaker: Ints
    last: Flags  # of its conversation, or a text that stands alone

    @cached_property
    def goes_on(self) -> Flags:
        """Whether the next turn is the same speaker's."""
        same: Flags = np.diff(self.speaker, append=UNKNOWN_SPEAKER) == 0
        return same & self._known & ~self.last

    @cached_property
    def alone(self) -> Flags:
        """A sentence or a cell with no conversation around it."""
        return self.last & _before(self.last) & ~self._known

    @cached_property
    def _known(self) -> Flags:
        return np.not_equal(self.speaker, UNKNOWN_SPEAKER)


def requested(turns: Turns, said: NDArray[np.uint64], sizes: Ints) -> NDArray[np.uint64]:
    """For each turn, the traits of the request that it answers. People answer in several turns."""
    starts = np.flatnonzero(~_before(turns.goes_on))
    asking = ((said & (cues.ASKING | cues.PIN)) != 0) | (sizes <= _TERSE)
    asks = np.bitwise_or.reduceat(said * asking, starts)
    follows = ~_before(turns.last)[starts]
    pending = _before(asks) * follows
    # A request outlasts a nod in the middle of a number, and a turn of an unknown speaker.
    nod = np.add.reduceat(sizes, starts) <= _NOD
    dictating = _before(nod) & _before(_before((said[starts] & NUMERAL) != 0))
    unknown = turns.speaker[starts] == UNKNOWN_SPEAKER
    pending |= _before(pending) * (follows & unknown)
    for _ in range(3):
        pending |= _before(_before(pending)) * (follows & _before(follows) & dictating)
    return np.repeat(pending, np.diff(starts, append=len(said)))


def _before(values: NDArray[_Value]) -> NDArray[_Value]:
    return np.concatenate([values[-1:], values[:-1]])
