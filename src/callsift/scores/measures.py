"""Measures on a table of counts with a row for each reason or theme and a column for each label."""

import numpy as np
from numpy.typing import NDArray


def matched_count(counts: NDArray[np.float64]) -> float:
    """The largest sum of cells that takes at most one from each row and each column."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return float(counts[linear_sum_assignment(counts, maximize=True)].sum())


def normalized_mutual_information(counts: NDArray[np.float64]) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    apart = _entropy(counts.sum(axis=0)) + _entropy(counts.sum(axis=1))
    if apart == 0:  # one group on each side, so they agree
        return 1.0
    return max(0.0, min(1.0, 2 * (apart - _entropy(counts)) / apart))


def _entropy(counts: NDArray[np.float64]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
