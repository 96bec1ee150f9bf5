"""Fitting a large corpus, whose rare reasons a fair sample has too few of."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from callsift.core.arrays import Ints
from callsift.core.corpus import Corpus
from callsift.core.progress import quiet
from callsift.reasons.context.fitting import fit
from callsift.reasons.context.model import ContextModel
from callsift.reasons.context.offshoots import settled
from callsift.reasons.context.pool import Survey
from callsift.reasons.context.unusual import unusual_groups
from callsift.reasons.protocol import Fitting
from callsift.text.language import conversation_languages
from callsift.text.proper_names import proper_terms
from callsift.text.tokens import Tokens

_POOL_SAMPLES = 8
_LARGE, _POOL = 12_000, 32_000  # conversations
_UNUSUAL, _OF_A_GROUP = 1_000, 25
_CLUSTERED_SEGMENTS = 3_300
_MOST_DROPPED = 0.1


def fit_any_size(job: Fitting) -> ContextModel:
    """A large corpus is fitted twice. The first fit shows what the second needs more of."""
    model = fit(job)
    if job.whole is None or len(job.whole) < _LARGE or not len(model.themes):
        return model
    job.progress("Looking for rare reasons")
    rows = job.whole.sample_rows(_POOL_SAMPLES * job.sample.turn_count, job.seed)
    pool = job.whole.take(rows[:_POOL])
    names = proper_terms(Tokens.of(job.sample.turns["text"]))
    with threadpool_limits(1, "blas"):
        first = Survey.of(model, pool, names)
        again = _enriched(job, pool, unusual_groups(first, pool))
        refitted = fit(replace(again, reasons=None), _CLUSTERED_SEGMENTS)
        if len(refitted.themes) < (job.reasons or 0):
            refitted = fit(again, _CLUSTERED_SEGMENTS)
        if not len(refitted.themes):
            return model
        second = Survey.of(refitted, pool, names)
        if again.languages is not None and again.languages.n_unique() > 1:
            # The fit's counts are even across languages. The pool's would take long to make so.
            second = replace(second, counts=refitted.wording.counts)
        homes, themes = settled(first, second, job.reasons)
        sizes = second.sizes[:-1]
        if job.reasons and sizes[homes < 0].sum() > _MOST_DROPPED * sizes.sum():
            return model  # So few were asked for that common reasons must be joined.
        return second.recounted(homes, themes)


def _enriched(job: Fitting, pool: Corpus, groups: list[Ints]) -> Fitting:
    """The job with a sample whose head, the part that is clustered, is up to half unusual."""
    size, unusual = min(len(job.sample), len(pool)), np.empty(0, np.int64)
    for group in groups:
        if len(unusual) >= min(_UNUSUAL, size // 4):
            break
        rows = group[:_OF_A_GROUP]
        if job.languages is not None:  # A few strays in another language are not a reason.
            spoken = conversation_languages(pool.take(rows))
            rows = rows[spoken.is_in(job.languages.unique().implode()).to_numpy()]
        unusual = np.append(unusual, rows)
    rows = np.append(unusual, np.setdiff1d(np.arange(size), unusual))[:size]
    np.random.default_rng(job.seed).shuffle(rows[: 2 * len(unusual)])
    sample = pool.take(rows)
    return replace(job, sample=sample, languages=conversation_languages(sample), progress=quiet)
