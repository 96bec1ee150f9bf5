"""Which reasons of a second fit are new, and which are a part of an old one that was blown up."""

from __future__ import annotations

import numpy as np

from callsift.core.arrays import Floats, Ints, renumbered, summing
from callsift.reasons.context.order import are_phases
from callsift.reasons.context.pool import FEW, Survey

_VERY_LARGE, _DWARFED = 0.1, 8
# How much of its script an offshoot follows, for a tiny host and for a very large one. Small
# services can be handled much alike, while a large one has many sides.
_SAME_SCRIPT = (0.9, 0.42)
_RARE_TERM = 0.01
_MOST_USE = 2


def settled(first: Survey, second: Survey, wanted: int | None) -> tuple[Ints, Ints]:
    """The final reason of each of the second fit's, or -1, and the themes. The largest is first."""
    sizes = second.sizes[:-1]
    count, width = len(sizes), len(first.sizes)
    shared = np.bincount(
        second.segments.states * width + first.segments.states, minlength=(count + 1) * width
    ).reshape(-1, width)[:-1]
    origins = shared.argmax(axis=1)
    hosts, claims = _hosts(second, origins)
    segments = second.segments
    void = are_phases(segments.states[segments.starts], segments.come_first, count + 1)[:-1]
    void |= sizes < FEW * len(np.unique(second.owners))
    void[hosts[~void & (hosts >= 0)]] = False
    hosts[void], claims[void] = -1, np.inf

    given_up = count - wanted if wanted else int((claims > 0).sum())
    leaving = np.lexsort((sizes, -claims))[: max(given_up, 0)]
    homes = np.arange(count)
    for reason in leaving:
        homes[homes == reason] = homes[hosts[reason]] if hosts[reason] >= 0 else -1
    kept = np.unique(homes[homes >= 0])
    kept = kept[np.argsort(-(summing(homes, count) @ sizes)[kept], kind="stable")]
    places = np.full(count + 1, -1)
    places[kept] = np.arange(len(kept))
    turns = summing(places[homes], len(kept)) @ shared
    return places[homes], _themes(first.model.themes, second.model.themes[kept], turns)


def _hosts(survey: Survey, origins: Ints) -> tuple[Ints, Floats]:
    """The larger reason that each could join. Its claim is above 0 if it should.

    An offshoot, such as swimming pools among places to visit, has the script of the rest of the
    reason that it came from, and some words of its own. A new reason lacks much of that script.
    """
    sizes = survey.sizes
    uses = (summing(survey.states, len(sizes)) @ survey.matters).toarray()
    usual = uses.sum(axis=0) / sizes.sum()

    def claim(reason: int, others: Ints) -> float:
        rates = uses[others].sum(axis=0) / max(sizes[others].sum(), 1)
        script = (rates - usual) / (usual + _RARE_TERM)
        own = np.minimum(uses[reason] / max(sizes[reason], 1), _MOST_USE * rates)
        followed = (own - usual) @ script / max((rates - usual) @ script, 1e-9)
        share = sizes[others].sum() / sizes.sum()
        return float(followed - np.interp(share, (0, _VERY_LARGE), _SAME_SCRIPT))

    hosts, claims = np.full(len(origins), -1), np.full(len(origins), -np.inf)
    order = np.argsort(-sizes[:-1], kind="stable")
    for reason in order:
        kin = order[origins[order] == origins[reason]]
        if kin[0] != reason:
            hosts[reason], claims[reason] = kin[0], claim(reason, kin[kin != reason])
            continue
        # The first fit has offshoots too, of its very large reasons.
        for host in order[sizes[order] > max(_VERY_LARGE * sizes.sum(), _DWARFED * sizes[reason])]:
            if (found := claim(reason, np.array([host]))) > max(claims[reason], 0):
                hosts[reason], claims[reason] = host, found
    return hosts, claims


def _themes(old: Ints, new: Ints, shared: Floats) -> Ints:
    """A fair sample shows better how the common reasons relate, so those keep their themes."""
    origins = shared.argmax(axis=1)
    is_heir = (2 * shared.max(axis=1) > shared.sum(axis=0)[origins]) & (origins < len(old))
    themes = new + len(old)
    for heir in np.flatnonzero(is_heir)[::-1]:
        themes[(new == new[heir]) & ~is_heir] = themes[heir] = old[origins[heir]]
    return renumbered(themes)
