"""Joining the two most alike groups, again and again, for any measure of likeness."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from callsift.core.arrays import Floats, Ints, renumbered, unit

Likeness = Callable[[int, Ints], NDArray[Any]]
"""How alike one group is to each of some others."""


def merge_groups(
    sums: Sequence[NDArray[Any]], likeness: Likeness, threshold: float, fewest: int = 1
) -> Ints:
    """Merges while the best likeness reaches `threshold`, and returns where each group ends up.

    Each of `sums` has a row for each group. Rows are added in place as their groups merge, so
    that `likeness` can read them.
    """
    count = len(sums[0])
    homes = np.arange(count)
    table = np.full((count, count), -np.inf)
    for group in range(1, count):
        table[group, :group] = table[:group, group] = likeness(group, homes[:group])
    for _ in range(count - fewest):
        kept, gone = divmod(int(table.argmax()), count)
        if table[kept, gone] < threshold:
            break
        for rows in sums:
            rows[kept] += rows[gone]
        homes[homes == gone] = kept
        table[gone] = table[:, gone] = -np.inf
        others = np.setdiff1d(homes, [kept])
        table[kept, others] = table[others, kept] = likeness(kept, others)
    return renumbered(homes)


def merge_directions(sums: Floats, least_cosine: float) -> Ints:
    """`merge_groups` by the cosine between the groups' sums, which it overwrites."""
    return merge_groups(
        [sums], lambda one, others: unit(sums[others]) @ unit(sums[[one]])[0], least_cosine
    )
