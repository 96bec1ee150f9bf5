"""Which segments are one reason, and which are none."""

import numpy as np

from callsift.cluster.graph import neighbour_graph, ward_on_graph
from callsift.core.arrays import Flags, Floats, Ints, Sparse, renumbered
from callsift.reasons.context.grouping import Grouping
from callsift.reasons.context.order import are_phases
from callsift.reasons.context.views import Views

PHASE = -1  # part of a conversation that is about something else
STRAY = -2  # a one-off request, or no request at all

_CLUSTERS = 1.6
_NEIGHBOURS = 6
_ISOLATED = 0.55
_MOST_STRAYS = 0.04


def discover(
    views: Views, come_first: Flags, has_content: Flags, wanted: int | None
) -> tuple[Ints, Ints]:
    """The reason of each segment, or `PHASE` or `STRAY`, and the theme of each reason."""
    groups = np.where(come_first, STRAY, PHASE)
    rows = np.flatnonzero(has_content)
    if not len(rows):
        return groups, rows
    views, come_first, size = views.take(rows), come_first[rows], len(rows)
    similarity = views.similarity()
    graph = neighbour_graph(similarity, min(int(size**0.5 / 3), _NEIGHBOURS))
    count = max(int(_CLUSTERS * size**0.5), min(size, 12), int(1.3 * (wanted or 0)))
    clusters = ward_on_graph(similarity, graph, count)
    phases = are_phases(clusters, come_first, count)[clusters]
    strays = _isolated(similarity, graph) & ~phases
    clusters = renumbered(np.where(phases | strays, -1, clusters))
    if clusters.max() < 0:
        return groups, rows[:0]
    families = Grouping(clusters, views, graph).families()
    homes = Grouping(clusters, views, graph).reasons(families, wanted)
    reasons = _largest_first(np.where(clusters >= 0, homes[clusters], PHASE))
    groups[rows] = np.where(strays & come_first, STRAY, reasons)
    return groups, Grouping(reasons, views, graph).themes()


def _isolated(similarity: Floats, graph: Sparse) -> Flags:
    """The few segments whose neighbours are much further away than is usual."""
    closeness = graph.multiply(similarity).sum(axis=1) / np.maximum(graph.sum(axis=1), 1)
    limit = np.sort(closeness)[int(_MOST_STRAYS * len(closeness))]
    result: Flags = closeness < min(limit, _ISOLATED * np.median(closeness))
    return result


def _largest_first(groups: Ints) -> Ints:
    order = np.argsort(-np.bincount(groups[groups >= 0]), kind="stable")
    return np.where(groups >= 0, np.argsort(order)[groups], groups)
