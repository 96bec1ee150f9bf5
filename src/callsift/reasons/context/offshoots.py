"""Which reasons of a second fit are new, and which are a part of an old one that was blown up."""

from __future__ import annotations

import numpy as np

from callsift.core.arrays import Flags, Floats, Ints, renumbered, summing
from callsift.reasons.context.order import are_phases
from callsift.reasons.context.pool import FEW, Survey

_VERY_LARGE, _DWARFED = 0.1, 8
# How much of its script an offshoot follows, by the share that the host has. Small
# services can be handled much alike, while a large one has many sides.
_SHARES, _SAME_SCRIPT = (0, 0.1, 0.16), (0.9, 0.45, 0.36)
_SAME_THEME = 0.25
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
    segments = second.segments
    void = are_phases(segments.states[segments.starts], segments.come_first, count + 1)[:-1]
    void |= sizes < FEW * len(np.unique(second.owners))
    hosts, claims = _hosts(second, origins, void)
    claims[void] = np.inf

    given_up = count - wanted if wanted else int((claims > 0).sum())
    leaving = np.lexsort((sizes, -claims.clip(0)))[: max(given_up, 0)]
    homes = np.arange(count)
    for reason in leaving:
        homes[homes == reason] = homes[hosts[reason]] if hosts[reason] >= 0 else -1
    kept = np.unique(homes[homes >= 0])
    kept = kept[np.argsort(-(summing(homes, count) @ sizes)[kept], kind="stable")]
    places = np.full(count + 1, -1)
    places[kept] = np.arange(len(kept))
    turns = summing(places[homes], len(kept)) @ shared
    return places[homes], _themes(first.model.themes, second, kept, turns)


def _hosts(survey: Survey, origins: Ints, void: Flags) -> tuple[Ints, Floats]:
    """The larger reason that each could join. Its claim is above 0 if it should.

    An offshoot, such as swimming pools among places to visit, has the script of the rest of the
    reason that it came from, and some words of its own. A new reason lacks much of that script.
    """
    sizes = survey.sizes

    def claim(reason: int, others: Ints) -> float:
        share = sizes[others].sum() / sizes.sum()
        return float(_followed(survey, reason, others) - np.interp(share, _SHARES, _SAME_SCRIPT))

    hosts, claims = np.full(len(origins), -1), np.full(len(origins), -np.inf)
    order = np.argsort(-sizes[:-1], kind="stable")
    order = order[~void[order]]  # A reason that the first fit mixed with a phase is none of its.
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


def _followed(survey: Survey, reason: int, others: Ints) -> float:
    """How much of the others' script a reason follows: 0 if no more than is usual, 1 if all."""
    sizes, uses = survey.sizes, survey.uses
    usual = uses.sum(axis=0) / sizes.sum()
    rates = uses[others].sum(axis=0) / max(sizes[others].sum(), 1)
    script = (rates - usual) / (usual + _RARE_TERM)
    own = np.minimum(uses[reason] / max(sizes[reason], 1), _MOST_USE * rates)
    return float((own - usual) @ script / max((rates - usual) @ script, 1e-9))


def _themes(old: Ints, second: Survey, kept: Ints, shared: Floats) -> Ints:
    """A fair sample shows better how the common reasons relate, so those keep their themes.

    A new reason needs a part of a theme's script to join it: rare ones seem alike by being odd.
    """
    origins, proposed = shared.argmax(axis=1), second.model.themes[kept]
    is_heir = (2 * shared.max(axis=1) > shared.sum(axis=0)[origins]) & (origins < len(old))
    themes = np.arange(len(kept)) + len(old)
    themes[is_heir] = old[origins[is_heir]]
    for new in np.flatnonzero(~is_heir):
        mates = np.flatnonzero(proposed[:new] == proposed[new])
        ties = [_followed(second, kept[new], kept[[mate]]) for mate in mates]
        if max(ties, default=0) > _SAME_THEME:
            themes[new] = themes[mates[np.argmax(ties)]]
    return renumbered(themes)
