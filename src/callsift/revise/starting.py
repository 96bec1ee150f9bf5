"""Starting from a team's own list, while keeping the found reasons that the list lacks."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from callsift.core import defaults
from callsift.core.arrays import Flags, Ints
from callsift.core.codes import is_catch_all, tidy_codes
from callsift.core.errors import CallsiftError
from callsift.core.result import OTHER, OTHER_ID, Reason
from callsift.revise.cases import Cases
from callsift.revise.examples import best_matches, closeness
from callsift.revise.lesson import Lesson
from callsift.revise.revision import Revision
from callsift.revise.start_list import StartList
from callsift.revise.steps import Step, moves, number
from callsift.text.tokens import positions

_SAMPLE, _CODED = 2_200, 1_500  # conversations: any, and further ones with a code
_PICKED = 15  # a code with at most this many conversations was given with care
_FIRM, _DOUBTED = 3.0, 0.4
_FEW_SEEDS, _TELLING_GAP = 0.25, 6
_STRANGE = 0.6  # of a seed's usual score
_LEAST_USUAL = 0.15
_FEWEST, _PART = 5, 0.4


def start_from(revision: Revision, start: StartList) -> list[str]:
    """Returns notes on the names that no conversation has."""
    codes = None if start.codes is None else tidy_codes(start.codes)
    if codes is not None:
        names, lesson, seeds = _from_codes(revision, codes)
    else:
        assert start.examples
        names = list(start.examples)
        lesson = Lesson.of(revision.cases.take(revision.sample(_SAMPLE)), revision.encoder())
        seeds = best_matches(closeness(lesson, list(start.examples.values())))
    missing = names
    if seeds.max() >= 0:
        _sort_into(revision, names, lesson, seeds, codes is not None)
        listed = revision.steps[-1].listed
        missing = [name for name in names if name not in listed]
        _hold(revision, {} if codes is None else _picked(revision.cases, codes, listed))
    return [f"No conversations were found for: {', '.join(missing)}."] if missing else []


def _sort_into(
    revision: Revision, names: list[str], lesson: Lesson, seeds: Ints, coded_by_people: bool
) -> None:
    known = _known_names(revision)
    namesakes = [known.get(name.casefold()) for name in names]
    scores = lesson.first_scores(seeds, len(names))
    best = scores.max(axis=1)
    usual = max(float(np.median(best[seeds >= 0])), _LEAST_USUAL)
    lacking = _lacking(lesson.reasons, seeds, best < _STRANGE * usual, coded_by_people)
    kept = [revision.reasons[key] for key in lacking if key not in namesakes]
    own_scores = [usual * lacking[reason.id] for reason in kept]
    sizes = np.bincount(seeds[seeds >= 0], minlength=len(names))
    trust = np.where(sizes[seeds] <= _PICKED, _FIRM, _DOUBTED)
    spread = lesson.spread(np.column_stack([scores, *own_scores]), seeds, trust)
    # One-off requests teach nothing, and would be learnt by heart.
    taught = (lesson.reasons != OTHER) | (best >= _STRANGE * usual) | (seeds >= 0)
    used, classes = np.unique(spread[taught], return_inverse=True)
    listed, drafts = {}, {}
    for at in used[used < len(names)]:
        key = listed[names[at]] = namesakes[at] or revision.ids.new_reason()
        if key != OTHER_ID:
            draft = revision.reasons.get(key) or Reason(key, names[at], "", "", ())
            is_namesake = draft.name.casefold() == names[at].casefold()
            drafts[key] = replace(draft, name=names[at]) if is_namesake else draft
    others = [kept[at - len(names)] for at in used[used >= len(names)]]
    targets = [*listed.values(), *(reason.id for reason in others)]
    # What the user split off, added or adopted in an earlier result keeps its members.
    sources = [key for key, reason in revision.reasons.items() if reason.status != "added"]
    step = Step(
        sorter=lesson.sorter(classes, targets, taught),
        sorted_from=[*sources, OTHER_ID] if revision.reasons else None,
        retired={key: OTHER_ID for key in sources if key not in targets},
        listed=listed,
    )
    revision.push_sorting(step, [*drafts.values(), *others])


def _picked(cases: Cases, codes: pl.Series, listed: Mapping[str, str]) -> dict[int, str]:
    """The reason for each conversation that was coded with care and yet has another."""
    wanted = codes.replace_strict(listed, default=None, return_dtype=pl.String)
    rare = codes.to_frame("code").select(pl.len().over("code") <= _PICKED).to_series()
    main = cases.reasons[cases.are_main]
    rows = (rare & wanted.is_not_null()).arg_true()
    return {row: wanted[row] for row in rows if main[row] != number(wanted[row])}


def _hold(revision: Revision, picked: Mapping[int, str]) -> None:
    """What a person decided for one conversation comes before what was learnt."""
    moved = moves(revision.corpus, picked)
    for step in revision.steps:
        if step.edit:
            moved = {key: (size, step.retired.get(to, to)) for key, (size, to) in moved.items()}
            moved |= step.moved
    present = {*revision.reasons, OTHER_ID}
    if moved := {key: move for key, move in moved.items() if move[1] in present}:
        revision.push(Step(moved=moved))


def _known_names(revision: Revision) -> dict[str, str]:
    """The id behind each name. A name of an earlier list follows its reason through the edits."""
    earlier: dict[str, str] = {}
    for step in revision.steps:
        homes = step.retired if step.edit else {}
        earlier = {name: homes.get(key, key) for name, key in earlier.items()}
        earlier |= {name.casefold(): key for name, key in step.listed.items()}
    present = {reason.name.casefold(): reason.id for reason in revision.reasons.values()}
    alive = {*revision.reasons, OTHER_ID}
    return {name: key for name, key in earlier.items() if key in alive} | present


def _from_codes(revision: Revision, codes: pl.Series) -> tuple[list[str], Lesson, Ints]:
    names = codes.filter(~is_catch_all(codes)).drop_nulls().unique().sort()
    if not 0 < len(names) <= defaults.MOST_REASONS:
        raise CallsiftError(
            f"--start-from has {len(names):,} codes besides the likes of Other, and takes "
            f"1 to {defaults.MOST_REASONS}. Name the column that holds the reason for each contact."
        )
    classes, order = positions(codes, names), revision.order
    coded = pl.DataFrame({"row": order, "code": classes[order]}).filter(pl.col("code") >= 0)
    first = coded.group_by("code").head(max(_CODED // len(names), 3))["row"].to_numpy()
    rows = revision.sample(len(order), np.append(order[:_SAMPLE], first))
    sample = revision.cases.take(rows)
    seeds = np.where(sample.are_main, classes[rows][sample.conversations], -1)
    return names.to_list(), Lesson.of(sample, revision.encoder()), seeds


def _lacking(reasons: Ints, seeds: Ints, strange: Flags, coded_by_people: bool) -> dict[str, Flags]:
    """The found reasons that the list does not cover, or the parts of them that it does not."""
    seeded, lacking = seeds >= 0, {}
    for reason in np.unique(reasons[reasons != OTHER]):
        members = reasons == reason
        part = members & strange
        # A small reason can go without a seed by chance, unless it looks unlike them all too.
        if (
            coded_by_people
            and members.sum() * seeded.mean() >= _TELLING_GAP
            and _avoided(members, seeded)
        ):
            lacking[f"r{reason}"] = members
        elif part.sum() >= max(_FEWEST, _PART * members.sum()) and _avoided(part, seeded):
            lacking[f"r{reason}"] = part if seeded[members].any() else members
    return lacking


def _avoided(cases: Flags, seeded: Flags) -> bool:
    return bool(seeded[cases].mean() <= _FEW_SEEDS * seeded.mean())
