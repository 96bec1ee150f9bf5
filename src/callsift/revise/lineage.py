"""Giving a new fit's reasons the ids and names of an earlier result's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize

from callsift.core.arrays import Floats, Ints
from callsift.core.result import OTHER, OTHER_ID, Reason
from callsift.describe import describe_reasons
from callsift.encode import open_encoder
from callsift.revise.cases import Cases, HeldCases
from callsift.revise.revision import Ids, unused_name
from callsift.revise.steps import Step, number, numbers, translated

_SAME = 0.5  # F1 between the turns of two reasons
_WITHIN = 0.6


@dataclass(frozen=True)
class Earlier:
    """An earlier model's view of the new sample."""

    cases: Cases  # as its fit labels them
    found: Sequence[Reason]
    steps: Sequence[Step]
    ids: Ids


def inherit(
    found: Sequence[Reason], turn_reasons: Ints, earlier: Earlier
) -> tuple[list[Reason], list[Step]]:
    """The new reasons under their lasting ids, and the steps that bring the edits back.

    `turn_reasons` has the new fit's labels of the sample, as positions in `found`.
    """
    known = {reason.id: reason for reason in earlier.found}
    cases = earlier.cases.take(np.arange(len(earlier.cases.corpus)))
    for step in earlier.steps:
        known |= {reason.id: reason for reason in step.described}
        # Ignored reasons are left in sight here, so that their successors can be ignored too.
        merges = {key: home for key, home in step.retired.items() if number(home) != OTHER}
        cases = replace(step, retired=merges).apply(cases)
    listed = np.array([number(key) for key in known])
    sizes = np.bincount(turn_reasons[turn_reasons != OTHER], minlength=len(found))[:, None]
    fitted, edited = (
        _shared(turn_reasons, len(found), view.labels.turn_reasons, listed)
        for view in (earlier.cases, cases)
    )
    f1 = np.maximum(*(2 * both / np.maximum(sizes + alone, 1) for both, alone in (fitted, edited)))
    pairs = zip(*optimize.linear_sum_assignment(f1 * (f1 >= _SAME), maximize=True), strict=True)
    partners = {int(new): known[f"r{listed[old]}"] for new, old in pairs if f1[new, old] >= _SAME}

    # A reason that conversations were moved to must exist, whether or not the new fit has it.
    needed = {target for step in earlier.steps for _, target in step.moved.values()} - {OTHER_ID}
    staying = needed.union(*([one.id for one in step.described] for step in earlier.steps))
    names = {one.name.casefold() for one in (*partners.values(), *map(known.__getitem__, staying))}
    reasons = _with_lasting_ids(found, partners, known, names, earlier.ids)
    # Where the user merged, ignored or gave a list, another cut of the same ground follows suit.
    shaped = {
        key
        for step in earlier.steps
        if step.retired
        for key in (*step.retired, *(reason.id for reason in step.described))
    }
    followers = {}
    for at, shared in enumerate(edited[0]):
        home = f"r{listed[shared.argmax()]}" if len(listed) else ""
        if at not in partners and home in shaped and shared.max() > _WITHIN * sizes[at, 0]:
            followers[reasons[at].id] = home
    homes = [known[key] for key in sorted({*followers.values(), *needed})]
    steps = [Step(homes, retired=followers), *earlier.steps]
    return reasons, _reworded([step for step in steps if step != Step([])], reasons, cases)


def _reworded(steps: list[Step], fresh: Sequence[Reason], cases: HeldCases) -> list[Step]:
    """Key utterances come from the new conversations only: the earlier ones may be unmasked."""
    said = {reason.id: reason.key_utterances for reason in fresh}
    if unmatched := {one.id for step in steps for one in step.described} - {*said}:
        present = np.union1d(numbers(unmatched), cases.reasons[cases.reasons != OTHER])
        places = np.arange(len(present))
        turn_reasons = translated(cases.labels.turn_reasons, present, places)
        found = describe_reasons(cases.corpus.turns, turn_reasons, places, open_encoder("words"))
        pairs = zip(present, found, strict=True)
        said = {f"r{key}": reason.key_utterances for key, reason in pairs} | said

    def reworded(step: Step) -> list[Reason]:
        return [replace(one, key_utterances=said[one.id]) for one in step.described]

    return [replace(step, described=reworded(step)) for step in steps]


def _shared(new: Ints, count: int, old: Ints, listed: Ints) -> tuple[Floats, Ints]:
    """The turns that each new and each earlier reason share, and each earlier reason's turns."""
    table = np.zeros((count + 1, int(listed.max(initial=0)) + 2))
    np.add.at(table, (new, old), 1)
    return table[:-1, listed], table.sum(axis=0)[listed].astype(np.int64)


def _with_lasting_ids(
    found: Sequence[Reason],
    partners: Mapping[int, Reason],
    known: Mapping[str, Reason],
    names: set[str],
    ids: Ids,
) -> list[Reason]:
    """A reason without a partner gets a new id, and the theme of a matched reason beside it."""
    themes = {
        found[at].theme_id: (partner.theme_id, partner.theme)
        for at, partner in sorted(partners.items(), reverse=True)
    }
    headings = {
        reason.theme.casefold(): (reason.theme_id, reason.theme) for reason in known.values()
    }
    reasons = []
    for at, reason in enumerate(found):
        if at in partners:
            reasons.append(replace(partners[at], key_utterances=reason.key_utterances))
            continue
        if reason.theme_id not in themes:
            same = headings.get(reason.theme.casefold())
            themes[reason.theme_id] = same or (ids.new_theme(), reason.theme)
        key = ids.new_reason()
        name = unused_name(reason.name, key, names)
        reasons.append(Reason(key, name, *themes[reason.theme_id], reason.key_utterances))
    return reasons
