"""Cutting conversations into segments, the stretches of turns that are about one thing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from callsift.cluster.kmeans import spherical_kmeans
from callsift.cluster.merging import merge_directions
from callsift.cluster.viterbi import best_paths
from callsift.core.arrays import Flags, Floats, Ints, Sparse, places_in_runs, summing, unit
from callsift.core.corpus import Corpus
from callsift.reasons.context.order import are_phases, priors
from callsift.reasons.context.space import SpaceLearner
from callsift.reasons.context.wording import Wording

_WIDTH = 48
_CENTRES = 50
_POINTS = 6_000
_SAME_SUBJECT = 0.3
_ROUNDS = 2
_FOLDS = 2
_STRAY_SWITCHES = 0.02
_SPAN = 7  # a block of context, in multiples of the distance over which agreement fades
_FIRST_SWITCH_RATE = 0.05


@dataclass(frozen=True)
class Segments:
    """Runs of turns with one state, within one conversation."""

    conversations: Ints  # for each turn
    states: Ints  # for each turn

    @cached_property
    def opens_conversation(self) -> Flags:
        result: Flags = np.diff(self.conversations, prepend=-1) != 0
        return result

    @cached_property
    def _opens_segment(self) -> Flags:
        result: Flags = self.opens_conversation | (np.diff(self.states, prepend=0) != 0)
        return result

    @cached_property
    def starts(self) -> Ints:
        return np.flatnonzero(self._opens_segment)

    @cached_property
    def of_turn(self) -> Ints:
        return np.cumsum(self._opens_segment) - 1

    @cached_property
    def come_first(self) -> Flags:
        """For each segment, whether it opens its conversation."""
        return self.opens_conversation[self.starts]

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def switch_rate(self) -> float:
        """How often a turn changes the subject. A rate as low as stray errors give is shrunk."""
        first = int(self.opens_conversation.sum())
        rate = (len(self) - first) / max(len(self.states) - first, 1)
        return float(np.clip(rate * rate / (rate + _STRAY_SWITCHES), 1e-3, 0.5))


def find_segments(
    sample: Corpus,
    subjects: Sparse,
    content: Flags,
    phrases: Sparse,
    learner: SpaceLearner,
    random: np.random.Generator,
) -> Segments:
    """Finds broad subjects, and cuts where the turns' words pass from one to another."""
    conversations, offsets = sample.owners, sample.offsets
    if np.mean(np.diff(offsets) > 2) < 0.1 or len(offsets) < 50:
        return Segments(conversations, np.zeros_like(conversations))
    pace = _persistence(subjects[:, content[: subjects.shape[1]]], conversations)
    span = round(_SPAN / (1 - pace)) - 1
    blocks = np.cumsum(places_in_runs(conversations) % span == 0) - 1
    space = learner.learn(blocks, _WIDTH, random)
    vectors = space.vectors(subjects)
    telling = space.telling(vectors)
    in_context = np.asarray(_neighbourhood(conversations, pace) @ (vectors * telling[:, None]))
    segments = Segments(conversations, _broad_subjects(unit(in_context), telling, random))
    count = int(segments.states.max()) + 1
    folds = [np.flatnonzero(conversations % _FOLDS == fold) for fold in range(_FOLDS)]
    parts = [phrases[rows] for rows in folds]
    evidence = np.empty((len(conversations), count), np.float32)
    for round_ in range(_ROUNDS):
        # Counts from other conversations, or each turn would only confirm its own state.
        for fold, (rows, part) in enumerate(zip(folds, parts, strict=True)):
            others = np.where(conversations % _FOLDS == fold, -1, segments.states)
            evidence[rows] = Wording.count(phrases, others, count).evidence(part, telling[rows])
        groups = segments.states[segments.starts]
        rate = segments.switch_rate if round_ else _FIRST_SWITCH_RATE
        opening, entering = priors(groups, segments.come_first, count, rate)
        phases = are_phases(groups, segments.come_first, count)
        opening[phases] = entering[phases] = -np.inf
        segments = Segments(conversations, best_paths(evidence, offsets, opening, entering))
    return segments


def _persistence(subjects: Sparse, conversations: Ints) -> float:
    """How much of the agreement between two turns is left for each further turn between them."""
    chance = float((subjects.mean(axis=0) ** 2).sum())
    agreement = []
    for gap in range(1, 5):
        shared: Floats = subjects[gap:].multiply(subjects[:-gap]).sum(axis=1)
        together = conversations[gap:] == conversations[:-gap]
        agreement.append(max(float((shared - chance) @ together) / max(together.sum(), 1), 1e-9))
    return float(np.clip(np.sqrt(sum(agreement[2:]) / sum(agreement[:2])), 0.2, 0.8))


def _neighbourhood(conversations: Ints, pace: float) -> Sparse:
    """The matrix that adds to each turn the others of its conversation, fading with distance."""
    reach = int(np.log(0.08) / np.log(pace))
    size = len(conversations)
    gaps = range(-reach, reach + 1)
    bands = [
        np.float32(pace ** abs(gap))
        * (conversations[abs(gap) :] == conversations[: size - abs(gap)])
        for gap in gaps
    ]
    return sparse.diags_array(bands, offsets=list(gaps), format="csr", dtype=np.float32)


def _broad_subjects(in_context: Floats, telling: Floats, random: np.random.Generator) -> Ints:
    chances = telling.astype(np.float64) ** 2 + 1e-9
    points = in_context[random.choice(len(in_context), _POINTS, p=chances / chances.sum())]
    centres = spherical_kmeans(points, _CENTRES, random)
    sums = summing((points @ centres.T).argmax(axis=1), _CENTRES) @ points
    homes = merge_directions(sums, _SAME_SUBJECT)
    result: Ints = homes[(in_context @ centres.T).argmax(axis=1)]
    return result
