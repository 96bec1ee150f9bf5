"""Spherical k-means."""

import numpy as np

from callsift.core.arrays import Floats, summing, unit

_ROUNDS = 8
_TRIES = 4


def spherical_kmeans(points: Floats, count: int, random: np.random.Generator) -> Floats:
    """Centres for unit vectors, from a greedy k-means++ start."""
    chosen = [int(random.integers(len(points)))]
    gaps = np.maximum(1 - points @ points[chosen[0]], 0)
    for _ in range(count - 1):
        reach = np.cumsum(gaps, dtype=np.float64)
        tries = np.searchsorted(reach, random.random(_TRIES) * reach[-1])
        outcomes = np.clip(1 - points[tries] @ points.T, 0, gaps)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(int(tries[best]))
        gaps = outcomes[best]
    centres = points[chosen]
    for _ in range(_ROUNDS):
        centres = unit(summing((points @ centres.T).argmax(axis=1), count) @ points)
    return centres
