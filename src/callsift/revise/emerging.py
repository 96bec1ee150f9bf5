"""Reasons that a new period has and the one before it lacked."""

from dataclasses import replace

import numpy as np

from callsift.core.arrays import Flags, Floats, Ints, one_hot
from callsift.core.result import Reason
from callsift.revise.periods import Before, Periods
from callsift.revise.revision import Revision
from callsift.revise.sorter import Ridge, Sorter, likeness
from callsift.revise.steps import Step, numbers
from callsift.revise.two_samples import FEWEST, confirmed, new_groups

_RIVALS = 1_200
_ROUNDS = 3
_STRAYS = 20  # members for each earlier case that a sorter may take
_LEAST_SCORE = 0.12


def add_emerging(revision: Revision, earlier: Before) -> None:
    if not (periods := Periods.of(earlier, revision.cases)):
        return
    rows, compared, eligible = periods.rows, periods.compared, periods.unseen
    groups = np.full(len(compared), -1)
    groups[compared] = new_groups(
        likeness(rows[compared]),
        periods.is_new[compared],
        eligible[compared],
        periods.reasons[compared],
    )
    if not compared.all():
        groups = confirmed(groups, rows, periods.is_new, periods.reasons)
    if groups.max() < 0:
        return
    near = _members_and_rivals(groups, compared, np.asarray(rows @ (rows.T @ _members(groups))))
    classes = _grown(groups[near], likeness(rows[near]), eligible[near])
    sorter = Sorter.fit(periods.features, rows[near], classes, np.arange(groups.max() + 1))
    if not compared.all():
        sorter = sorter.sparing(
            rows[~periods.is_new], np.bincount(classes[classes >= 0]) // _STRAYS
        )
    # A group of conversations with no telling words would stay empty.
    taken = sorter.taken(rows)[periods.is_new]
    kept = np.bincount(taken[taken >= 0], minlength=len(sorter.targets)) >= FEWEST
    drafts = [
        Reason(revision.ids.new_reason(), "", "", "", (), "emerging") for _ in range(kept.sum())
    ]
    if drafts:
        sorter = replace(sorter.only(kept), targets=numbers(draft.id for draft in drafts))
        cues = revision.cues(periods.new, np.append(kept, False)[taken])
        revision.push_sorting(Step(sorter=sorter, cues=cues), drafts)


def _members(groups: Ints) -> Floats:
    members = one_hot(groups, int(groups.max()) + 1)
    result: Floats = members / members.sum(axis=0)
    return result


def _members_and_rivals(groups: Ints, compared: Flags, closeness: Floats) -> Flags:
    """The cases that a sorter has to learn from: the groups, their neighbours and some others."""
    near: Flags = (groups >= 0) | compared & (np.cumsum(compared) % 6 == 1)
    near[np.argsort(-np.where(near, -1, closeness.max(axis=1)), kind="stable")[:_RIVALS]] = True
    return near


def _grown(groups: Ints, alike: Floats, eligible: Flags) -> Ints:
    """A group takes in the new cases that score higher than nearly every earlier case does."""
    ridge, grown = Ridge(alike), groups
    for _ in range(_ROUNDS):
        scores = ridge.unseen(one_hot(grown, int(groups.max()) + 1))
        top = scores.max(axis=1)
        floor = max(float(np.quantile(top[~eligible], 0.999)), _LEAST_SCORE)
        grown = np.where((groups < 0) & eligible & (top > floor), scores.argmax(axis=1), groups)
    return grown
