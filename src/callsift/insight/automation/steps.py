"""Sentences that do the same job in many of a reason's conversations."""

from dataclasses import dataclass

import numpy as np

from callsift.core.arrays import Flags, Floats, Ints, lengths, one_hot, renumbered, unit

LEAST_CASES = 3
_SEEDS = 24
_ROUNDS = 3
_MEMBER = 0.32
_OTHER_MOOD = 0.6  # a question and a statement in the same words are less alike
_SAME_STEP = 0.6
_NEAR = 0.3  # of a case's length
SET_PHRASE = 0.5  # how alike a step's sentences are when agents keep to one wording
_INSTEAD = 0.45  # what two wordings gain if they fill the same place and never meet


@dataclass(frozen=True)
class Said:
    """One reason's sentences. `cases` counts from 0; `places` runs from 0 to 1 in each case."""

    vectors: Floats
    cases: Ints
    turns: Ints
    places: Floats
    asks: Flags
    sizes: Ints
    polish: Floats


def find_steps(said: Said) -> Ints:
    """Each sentence's step, or -1."""
    steps = np.full(len(said.cases), -1)
    for _ in range(_ROUNDS):
        # Each heavy term that the steps so far leave unexplained is a guess at another step.
        members = _members(steps)
        left = np.maximum(said.vectors - members @ unit(members.T @ said.vectors), 0)
        seeds = np.argsort(-(left**2).sum(axis=0), kind="stable")[:_SEEDS]
        guesses = np.hstack([members, left[:, seeds] > 0.1])
        steps = _merged(said, _nearest(said, guesses[:, guesses.sum(axis=0) >= LEAST_CASES]))
    return steps


def _members(steps: Ints) -> Floats:
    return one_hot(steps, int(steps.max()) + 1)


def _nearest(said: Said, members: Floats) -> Ints:
    if not members.size:
        return np.full(len(said.cases), -1)
    sums = members.T @ said.vectors
    asking = 2 * (said.asks @ members) >= members.sum(axis=0)
    likeness = said.vectors @ (sums.T / lengths(sums))
    likeness *= np.where(said.asks[:, None] == asking, 1, _OTHER_MOOD)
    fits = likeness.max(axis=1) >= _MEMBER
    # The sentences of a guess that draws too few go to their next best.
    likeness *= np.bincount(likeness.argmax(axis=1), fits, len(sums)) >= LEAST_CASES
    return renumbered(np.where(likeness.max(axis=1) >= _MEMBER, likeness.argmax(axis=1), -1))


def _merged(said: Said, steps: Ints) -> Ints:
    """Joins each two steps that are likest to each other, until none are alike enough."""
    while steps.max() > 0:
        likeness = _likeness(said, _members(steps))
        np.fill_diagonal(likeness, 0)
        own, best = np.arange(len(likeness)), likeness.argmax(axis=1)
        joins = (best[best] == own) & (likeness.max(axis=1) >= _SAME_STEP)
        if not joins.any():
            break
        homes = np.where(joins, np.minimum(own, best), own)
        steps = renumbered(np.where(steps < 0, -1, homes[steps]))
    return steps


def _likeness(said: Said, members: Floats) -> Floats:
    """Of each two steps: by their words, and by whether they stand in for each other."""
    sums, sizes = members.T @ said.vectors, members.sum(axis=0)
    centres = unit(sums)
    # Where agents keep to set phrases, a small difference in wording is a difference in meaning.
    fixed = np.maximum((lengths(sums) / sizes) ** 2 - SET_PHRASE, 0)
    starts = np.flatnonzero(np.diff(said.cases, prepend=-1))
    present = np.minimum(np.add.reduceat(members, starts), 1)
    expected = np.outer(present.sum(axis=0), present.mean(axis=0))
    avoided = np.maximum((expected - present.T @ present) / (expected + 1), -0.25)
    place, mood = said.places @ members / sizes, said.asks @ members / sizes
    near = np.maximum(1 - ((place - place[:, None]) / _NEAR) ** 2, 0)
    same_mood = 1 - (1 - _OTHER_MOOD) * np.abs(mood - mood[:, None])
    alike = (centres @ centres.T + _INSTEAD * avoided * near) * same_mood
    likeness: Floats = alike - np.sqrt(np.outer(fixed, fixed))
    return likeness
