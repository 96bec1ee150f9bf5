"""Reasons that a new period has and the one before it lacked."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from callsift.core.arrays import Flags, Floats, Ints
from callsift.core.result import Reason
from callsift.revise.cases import Cases
from callsift.revise.revision import Revision
from callsift.revise.sorter import Features, Ridge, Sorter, likeness, one_hot
from callsift.revise.steps import Step, numbers
from callsift.revise.two_samples import FEWEST, new_groups

_EARLIER, _NEW = 2_500, 3_000  # conversations compared
_MOST_CASES = 7_000
_RIVALS = 1_200
_ROUNDS = 3
_LEAST_SCORE = 0.12


def add_emerging(revision: Revision, earlier: Cases) -> None:
    """`earlier` holds the conversations of the period before, labelled by the same model."""
    rows_new = revision.sample(_NEW)
    unseen = ~np.isin(revision.corpus.keys[rows_new], earlier.corpus.keys)
    if not unseen.any():
        return
    new = revision.cases.take(rows_new)
    old = earlier.take(earlier.corpus.sample_rows(earlier.corpus.turn_count, 0)[:_EARLIER])
    features = Features.fit(old, new)
    parts = [features.rows(cases)[: _MOST_CASES // 2] for cases in (old, new)]
    rows = sparse.vstack(parts, format="csr")
    is_new = np.arange(rows.shape[0]) >= parts[0].shape[0]
    eligible = is_new.copy()
    eligible[is_new] = unseen[new.conversations[: parts[1].shape[0]]]
    reasons = np.append(old.reasons[: parts[0].shape[0]], new.reasons[: parts[1].shape[0]])
    groups = new_groups(likeness(rows), is_new, eligible, reasons)
    if groups.max() < 0:
        return
    near = _members_and_rivals(groups, np.asarray(rows @ (rows.T @ _members(groups))))
    classes = _grown(groups[near], likeness(rows[near]), eligible[near])
    sorter = Sorter.fit(features, rows[near], classes, np.arange(groups.max() + 1))
    # A group of conversations with no telling words would stay empty.
    sorter = sorter.without_rare(new, FEWEST)
    drafts = [Reason(revision.ids.new_reason(), "", "", "", (), "emerging") for _ in sorter.targets]
    if drafts:
        sorter = replace(sorter, targets=numbers(draft.id for draft in drafts))
        revision.push_sorting(Step(sorter=sorter), drafts)


def _members(groups: Ints) -> Floats:
    members = one_hot(groups, int(groups.max()) + 1)
    result: Floats = members / members.sum(axis=0)
    return result


def _members_and_rivals(groups: Ints, closeness: Floats) -> Flags:
    """The cases that a sorter has to learn from: the groups, their neighbours and some others."""
    near: Flags = (groups >= 0) | (np.arange(len(groups)) % 6 == 0)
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
