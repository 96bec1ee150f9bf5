"""The likeliest path through a sticky hidden Markov model, for many sequences at once."""

import numpy as np
from numpy.typing import NDArray

from callsift.core.arrays import Floats, Ints


def best_paths(
    evidence: Floats, offsets: Ints, opening: Floats, entering: Floats
) -> NDArray[np.int32]:
    """A state for each row of `evidence`, which holds log-likelihoods by step and state.

    Sequence `i` owns the rows from `offsets[i]` up to `offsets[i + 1]`. `opening` has each state's
    log chance to come first, and `entering` its log odds to be switched to, against no switch.
    Only sums and maxima within a row are used, so a path does not depend on the other sequences,
    down to the last bit.
    """
    sizes = np.diff(offsets)
    order = np.argsort(-sizes, kind="stable")
    running = np.searchsorted(-sizes[order], -np.arange(sizes.max(initial=0)))
    starts = offsets[order]
    switched = np.empty(evidence.shape, np.bool_)
    leaders = np.empty(len(evidence), np.int32)
    behind = np.tile(opening, (len(sizes), 1))
    for step, alive in enumerate(running):
        rows = starts[:alive] + step
        behind = behind[:alive]
        if step:
            switched[rows] = behind < entering
            np.maximum(behind, entering, out=behind)
        behind += evidence[rows]
        leaders[rows] = leader = behind.argmax(axis=1)
        behind -= behind[np.arange(alive), leader][:, None]
    path = leaders
    for step in range(len(running) - 1, 0, -1):
        rows = starts[: running[step]] + step
        stayed = rows[~switched[rows, path[rows]]]
        path[stayed - 1] = path[stayed]
    return path
