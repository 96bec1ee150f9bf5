"""Which segments are one reason, and which are none."""

import numpy as np

from callsift.cluster.graph import neighbour_graph, reassigned, ward_on_graph
from callsift.core.arrays import Flags, Floats, Ints, Sparse, renumbered
from callsift.reasons.context.grouping import Grouping
from callsift.reasons.context.order import are_phases
from callsift.reasons.context.views import Views

PHASE = -1  # a cluster that hardly ever opens a conversation
STRAY = -2  # no request, or a request like no other

_CLUSTERS = 1.6
_FEWEST_CLUSTERS = 20
_SPARE = 1.3  # clusters for each reason asked for, as some turn out to be none
_NEIGHBOURS = 6
_REASSIGNMENTS = 2
_ISOLATED = 0.68
_MOST_STRAYS = 0.04


def discover(
    views: Views, come_first: Flags, has_request: Flags, wanted: int | None
) -> tuple[Ints, Ints]:
    """The reason of each segment, or `PHASE` or `STRAY`, and the theme of each reason."""
    groups = np.full(len(come_first), STRAY)
    rows = np.flatnonzero(has_request)
    if not len(rows):
        return groups, rows
    views, come_first, size = views.take(rows), come_first[rows], len(rows)
    similarity = views.similarity()
    graph = neighbour_graph(similarity, min(int(size**0.5 / 3), _NEIGHBOURS))
    count = max(
        int(_CLUSTERS * size**0.5), min(size, _FEWEST_CLUSTERS), int(_SPARE * (wanted or 0))
    )
    clusters = ward_on_graph(similarity, graph, count)
    for _ in range(_REASSIGNMENTS):
        moved = reassigned(clusters, similarity)
        if moved.max() >= _SPARE * (wanted or 0):
            clusters = moved
    phases = are_phases(clusters, come_first, count)[clusters]
    clusters = renumbered(np.where(phases | _isolated(similarity, graph, clusters), -1, clusters))
    if clusters.max() < 0:
        return groups, rows[:0]
    families = Grouping(clusters, views, graph).families()
    homes = Grouping(clusters, views, graph).reasons(families, wanted)
    reasons = _largest_first(np.where(clusters >= 0, homes[clusters], -1))
    groups[rows] = np.select([phases, reasons < 0], [PHASE, STRAY], reasons)
    return groups, Grouping(reasons, views, graph).themes()


def _isolated(similarity: Floats, graph: Sparse, clusters: Ints) -> Flags:
    """The few segments whose neighbours are much further away than is usual."""
    closeness = graph.multiply(similarity).sum(axis=1) / np.maximum(graph.sum(axis=1), 1)
    # One-off requests end up in a cluster together, so the company they keep is evidence too.
    closeness += (np.bincount(clusters, closeness) / np.bincount(clusters))[clusters]
    limit = np.sort(closeness)[int(_MOST_STRAYS * len(closeness))]
    result: Flags = closeness < min(limit, _ISOLATED * np.median(closeness))
    return result


def _largest_first(groups: Ints) -> Ints:
    order = np.argsort(-np.bincount(groups[groups >= 0]), kind="stable")
    return np.where(groups >= 0, np.argsort(order)[groups], groups)
