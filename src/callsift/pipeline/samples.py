"""The conversations that a method learns from, and those that its reasons are named from."""

import numpy as np
from numpy.typing import NDArray

from callsift.core.arrays import Ints, ranks_in_groups
from callsift.core.corpus import AnyCorpus
from callsift.core.result import OTHER, Labels

_SAMPLE_TURNS = 40_000
_SAMPLE_BYTES = 16_000_000
_NAMED_CASES = 150


def with_each_reason(rows: Ints, labels: Labels, lots: NDArray[np.uint64]) -> Ints:
    """The sample, and after it more of the reasons that it has too few of to name them well."""
    owners, reasons = (labels.shares[name].to_numpy() for name in ("conversation", "reason"))
    first = owners[(ranks_in_groups(reasons, lots[owners]) < _NAMED_CASES) & (reasons != OTHER)]
    more = np.setdiff1d(first, rows)
    return np.concatenate([rows, more[np.argsort(lots[more], kind="stable")]])


def sample_turns(corpus: AnyCorpus, conversations: int) -> int:
    """Enough for that many conversations, unless they are very long."""
    turns = corpus.turn_count
    wanted = max(_SAMPLE_TURNS, turns * conversations // len(corpus))
    size = int(corpus.sizes.sum())
    return max(min(wanted, turns * _SAMPLE_BYTES // size), 1)
