"""Clustering from a table of similarities, by way of each item's nearest neighbours."""

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from callsift.core.arrays import Floats, Ints, Sparse, renumbered, summing
from callsift.core.threads import in_parallel

_STRIP = 128


def neighbour_graph(similarity: Floats, neighbours: int) -> Sparse:
    """Links each item to its nearest others. A link that both ends chose weighs 2."""
    size = len(similarity)
    if not 0 < neighbours < size:
        return sparse.csr_array(np.zeros_like(similarity))

    def nearest_to(start: int) -> Ints:
        distance = -similarity[start : start + _STRIP]
        np.fill_diagonal(distance[:, start:], np.inf)
        return np.argpartition(distance, neighbours - 1, axis=1)[:, :neighbours].flatten()

    nearest = np.concatenate(in_parallel(nearest_to, range(0, size, _STRIP)))
    starts = np.arange(size + 1) * neighbours
    chosen: Sparse = sparse.csr_array(
        (np.ones(len(nearest), np.float32), nearest, starts), (size, size)
    )
    return (chosen + chosen.T).tocsr()


def ward_on_graph(similarity: Floats, graph: Sparse, count: int) -> Ints:
    """Ward's clusters, after each item has moved to the mean of those one and two links away.

    The move averages out wording, which leaves what neighbours have in common.
    """
    if len(similarity) < 2:
        return np.zeros(len(similarity), np.int64)
    if graph.nnz:
        step = sparse.diags_array(1 / graph.sum(axis=1)).astype(np.float32) @ graph

        def moved(columns: Floats) -> Floats:
            near = step @ columns
            result: Floats = (near + step @ near).T
            return result

        # Once for rows and once for columns, in strips that fit the processor's cache.
        for _ in range(2):
            strips = np.array_split(similarity, len(similarity) // _STRIP + 1, axis=1)
            similarity = np.vstack(in_parallel(moved, strips))
    size = np.sqrt(np.maximum(similarity.diagonal(), 1e-8))
    cosines = squareform(similarity / size / size[:, None], checks=False)
    # Rounding keeps copies of one item at distance 0, where they cannot be told apart.
    distances = np.sqrt(np.maximum(1 - cosines, 0).round(4))
    return renumbered(hierarchy.fcluster(hierarchy.ward(distances), count, "maxclust"))


def reassigned(clusters: Ints, similarity: Floats) -> Ints:
    """Moves each item to the cluster whose other members' mean it is closest to."""
    own = (clusters, np.arange(len(clusters)))
    members = summing(clusters, int(clusters.max()) + 1)
    totals = members @ similarity
    squares = np.bincount(clusters, totals[own])
    closeness = totals / np.sqrt(np.maximum(squares, 1e-6))[:, None]
    rest = squares[clusters] - 2 * totals[own] + similarity.diagonal()
    closeness[own] = (totals[own] - similarity.diagonal()) / np.sqrt(np.maximum(rest, 1e-6))
    return renumbered(closeness.argmax(axis=0))
