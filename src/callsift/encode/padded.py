"""Large padded batches, for a GPU."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from callsift.core.arrays import Floats, Ints

BATCH_TOKENS = 8_192
_STEP = 8  # Tensor cores work on multiples of this.
_OUT_OF_MEMORY = ("failed to allocate", "out of memory", "alloc_failed")


class PaddedBatches:
    """A batch's shape follows from a window's own length, and empty rows fill what is left.

    A GPU picks its routines by the shape, and they round differently. So this keeps a vector from
    depending on its neighbours, and the shapes to prepare for are few.
    """

    def __init__(self, run: Callable[[Ints, Ints], Floats], longest: int, can_pad: bool) -> None:
        self._run, self._longest, self._step = run, longest, _STEP if can_pad else 1
        self._tokens = BATCH_TOKENS

    def states(self, windows: Sequence[list[int]]) -> Iterator[tuple[Floats, int]]:
        """For windows sorted by length: each run of one length, unpadded, and that length."""
        for width, group in groupby(windows, self._width):
            waiting = list(group)
            while waiting:
                states, taken = self._batch(waiting, width)
                start = 0
                for length, alike in groupby(map(len, waiting[:taken])):
                    run = states[start : start + len(list(alike))]
                    yield (run[:, :length] if run.ndim == 3 else run), length
                    start += len(run)
                del waiting[:taken]

    def _width(self, window: list[int]) -> int:
        return min(len(window) + -len(window) % self._step, self._longest)

    def _batch(self, windows: list[list[int]], width: int) -> tuple[Floats, int]:
        rows = max(self._tokens // width, 1)
        ids, lengths = np.zeros((rows, width), np.int64), np.full(rows, width)
        for row, window in enumerate(windows[:rows]):
            ids[row, : len(window)], lengths[row] = window, len(window)
        try:
            return self._run(ids, lengths), rows
        except Exception as error:  # The runtime has no class for a full GPU.
            if rows == 1 or not is_out_of_memory(error):
                raise
        self._tokens //= 2
        return self._batch(windows, width)


def is_out_of_memory(error: Exception) -> bool:
    return any(sign in str(error).lower() for sign in _OUT_OF_MEMORY)
