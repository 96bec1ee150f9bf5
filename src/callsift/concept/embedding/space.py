"""The main directions of a set of vectors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from callsift.core.arrays import Floats, unit

# Products of unit vectors in whole multiples of 1/2048 are exact in float32. So they are the same
# whichever way BLAS adds them up, which differs between one text and many.
_GRAIN = 2048
_DOUBT = 20  # A mean of few sentences is mostly their subject, which must not be taken out.


@dataclass(frozen=True)
class Space:
    centre: Floats
    axes: Floats  # a column each, widest spread first

    @classmethod
    def of(cls, vectors: Floats, width: int, ignored: Floats | None = None) -> Space:
        """`ignored` has a unit row for each direction that is left out."""
        centre = vectors.sum(axis=0) / (len(vectors) + _DOUBT)
        centred = unit(vectors - centre)
        if ignored is not None and len(ignored):
            centred -= centred @ ignored.T @ ignored
        axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :width]
        if ignored is not None:
            # Few vectors leave axes to spare, which could point anywhere.
            axes = axes - ignored.T @ (ignored @ axes)
        return cls(centre, exact(axes))

    def place(self, vectors: Floats) -> Floats:
        """Shorter than 1 by as much as a vector lies outside the space."""
        return exact(exact(unit(vectors - self.centre)) @ self.axes)


def exact(vectors: Floats) -> Floats:
    return (np.rint(vectors * _GRAIN) / _GRAIN).astype(np.float32)
