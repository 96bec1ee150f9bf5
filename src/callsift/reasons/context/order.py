"""What the order of segments says about their groups."""

import numpy as np

from callsift.core.arrays import Flags, Floats, Ints

_RARELY_FIRST = 0.12
_STRAY_FIRSTS = 4  # a small group can pick up a few openings by chance
_BORROWED = 0.02


def are_phases(groups: Ints, come_first: Flags, count: int) -> Flags:
    """Groups that hardly ever open a conversation are its phases, such as closing or escalating."""
    usual = come_first.mean()
    firsts = np.bincount(groups, come_first, count) - _STRAY_FIRSTS * (1 - usual)
    result: Flags = firsts <= _RARELY_FIRST * usual * np.bincount(groups, minlength=count)
    return result


def priors(groups: Ints, come_first: Flags, count: int, rate: float) -> tuple[Floats, Floats]:
    """Each group's log chance to open a conversation, and its log odds to be switched to.

    The two differ: some matters, such as an emergency, are hardly ever raised second.
    """

    def log_shares(chosen: Flags) -> Floats:
        sizes = np.bincount(groups, chosen + _BORROWED, count) + _BORROWED
        result: Floats = np.log(sizes / sizes.sum()).astype(np.float32)
        return result

    return log_shares(come_first), log_shares(~come_first) + np.float32(np.log(rate / (1 - rate)))
