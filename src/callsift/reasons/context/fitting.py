"""The steps of the method, in order."""

from __future__ import annotations

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from callsift.core.arrays import Flags, Ints, places_in_runs, presence
from callsift.core.corpus import MAY_BE_CUSTOMER, Corpus
from callsift.reasons.context.discovery import STRAY, discover
from callsift.reasons.context.glossary import fit_vocabulary
from callsift.reasons.context.languages import Languages, even_weights
from callsift.reasons.context.misfits import least_fit, least_known
from callsift.reasons.context.model import ContextModel
from callsift.reasons.context.order import priors
from callsift.reasons.context.segments import find_segments
from callsift.reasons.context.space import SpaceLearner
from callsift.reasons.context.views import Views
from callsift.reasons.context.wording import Wording
from callsift.reasons.protocol import Fitting
from callsift.text.tokens import Tokens

_WIDTH = 96
_CUSTOMER_LED = 0.6
_CLUSTERED_SEGMENTS = 2_200


def fit(job: Fitting, clustered: int = _CLUSTERED_SEGMENTS) -> ContextModel:
    random = np.random.default_rng(job.seed)
    # With more threads, the order of sums and so the result could depend on the machine.
    with threadpool_limits(1, "blas"):
        return _fit(job, random, clustered)


def _fit(job: Fitting, random: np.random.Generator, clustered: int) -> ContextModel:
    sample, encoder, wanted, progress = job.sample, job.encoder, job.reasons, job.progress
    progress("Learning the conversations' context")
    tokens = Tokens.of(sample.turns["text"])
    languages = Languages.of(job.languages, len(sample))
    spoken = languages.of_conversation[sample.owners]
    vocabulary = fit_vocabulary(sample, tokens, languages, encoder)
    terms = vocabulary.look_up(tokens)
    subjects, phrases = terms.subjects(), terms.phrases()
    learner = SpaceLearner(subjects, _nuisance(sample, spoken))
    # Pairs of terms give the language away by their order.
    cues = presence(subjects) if spoken.any() else phrases
    segments = find_segments(sample, subjects, vocabulary.content, cues, learner, random)
    space = learner.learn(segments.of_turn, _WIDTH, random)
    del learner  # Its matrices are large.

    progress("Encoding the requests")
    count = min(len(segments), max(clustered, 8 * (wanted or 0)))
    end = int(np.searchsorted(segments.of_turn, count))
    of_turn, come_first = segments.of_turn[:end], segments.come_first[:count]
    views = Views.of(
        sample.turns[:end],
        of_turn,
        subjects[:end],
        vocabulary,
        space,
        encoder,
        spoken[segments.starts[:count]],
    )

    progress("Finding reasons")
    asks = _has_request(sample.turns[:end], of_turn, terms.has_content()[:end])
    alone = come_first & np.append(segments.come_first[1:], True)[:count]
    groups, themes = discover(views, come_first, asks, wanted)
    other = len(themes)
    states = np.where((groups == STRAY) & alone, other, np.maximum(groups, -1))
    kept = states >= 0
    opening, entering = priors(states[kept], come_first[kept], other + 1, segments.switch_rate)
    # A phase counts with the reason before it, or closings would seem to belong to a few reasons.
    leaders = np.maximum.accumulate(np.where(kept | come_first, np.arange(count), 0))
    phrases, turn_states = phrases[:end], states[leaders][of_turn]
    weights = even_weights(turn_states, spoken[:end], np.diff(phrases.indptr))
    wording = Wording.count(phrases, turn_states, other + 1, weights)
    telling, sizes = space.telling(space.vectors(subjects[:end])), np.diff(tokens.offsets)[:end]
    least = least_fit(phrases, turn_states, other, sample.owners[:end], telling, sizes)
    return ContextModel(
        vocabulary, space, wording, opening, entering[:other], themes, least, least_known(terms)
    )


def _has_request(turns: pl.DataFrame, segments: Ints, has_content: Flags) -> Flags:
    """Whether the customer says anything of substance, or anyone where customers seldom do."""
    from_customer = turns.select(MAY_BE_CUSTOMER).to_series().to_numpy()
    customer, anyone = (
        np.bincount(segments, said) > 0 for said in (has_content & from_customer, has_content)
    )
    return customer if customer.sum() > _CUSTOMER_LED * anyone.sum() else anyone


def _nuisance(sample: Corpus, languages: Ints) -> Ints:
    """Turns agree in language too, as do openings and closings, yet these are no one's reason."""
    owners = sample.owners
    from_start, from_end = places_in_runs(owners), places_in_runs(owners[::-1])[::-1]
    place = np.where(from_end < 4, from_end, 4 + np.minimum(from_start, 2))
    speaker = sample.turns["speaker"].to_physical().cast(pl.Int64).fill_null(3).to_numpy()
    result: Ints = (languages * 7 + place) * 4 + speaker
    return result
