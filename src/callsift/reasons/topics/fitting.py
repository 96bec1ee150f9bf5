"""The steps of the two methods, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from callsift.core.errors import CallsiftError
from callsift.options.topics import TopicOptions
from callsift.reasons.protocol import Fitting
from callsift.reasons.themes import fallback_themes
from callsift.reasons.topics.cells import Cells
from callsift.reasons.topics.clusters import Clusters
from callsift.reasons.topics.decay import Decay, first_complying
from callsift.reasons.topics.items import Items, TfIdf, by_conversation
from callsift.reasons.topics.lda import Lda
from callsift.reasons.topics.model import TopicModel
from callsift.reasons.topics.utterances import encoded, utterances
from callsift.reasons.topics.words import Words

_MUCH_NOISE = 0.5
_LANGUAGES = "This method can make reasons of languages. --method context follows meaning instead."


def fit_word_lda(job: Fitting) -> TopicModel:
    job.progress("Tagging the words")
    return _fit_topics(Words.fit(job.sample, job.options), job)


def fit_elda(job: Fitting) -> TopicModel:
    (model,) = elda_models(job, [job.options])
    if model is None:
        raise CallsiftError(
            f"DBSCAN found no cluster: no {job.options.min_pts} utterances are within --eps "
            f"{job.options.eps} of one of them. Raise --eps, lower --min-pts, or give more "
            "conversations."
        )
    return model


def elda_models(job: Fitting, grid: Sequence[TopicOptions]) -> Iterator[TopicModel | None]:
    """A model for each setting of DBSCAN, or None where it finds no cluster.

    The vectors, the cells and the cosines are computed once.
    """
    kind = job.options.utterances
    said = utterances(job.sample.turns, kind)["text"]
    texts = said.unique(maintain_order=True)
    job.progress(f"Encoding {len(texts):,} distinct {kind}")
    points = encoded(texts, job.encoder)
    job.progress("Clustering the utterances")
    # With more threads, the order of sums and so the result could depend on the machine.
    with threadpool_limits(1, "blas"):
        cells = Cells.fit(said, texts, points, job.options.cell_size, job.seed)
        reaches = cells.least_cosines(grid)
        found = cells.dbscan([(at, it.min_pts) for at, it in zip(reaches, grid, strict=True)])
    for options, least, (homes, core) in zip(grid, reaches, found, strict=True):
        if not core.any():
            yield None
            continue
        with threadpool_limits(1, "blas"):
            clusters = Clusters.of(cells, homes, core, least, kind, job.encoder)
        model = _fit_topics(clusters, replace(job, options=options))
        noise = cells.copies[homes < 0].sum() / len(said)
        note = (
            f"Of {len(said):,} {kind}, {noise:.0%} are noise and the rest are in "
            f"{clusters.clusters.height:,} clusters. --eps {options.eps} came to a cosine "
            f"distance of {1 - least:.3f}."
        )
        if noise > _MUCH_NOISE:
            note += " With so much noise, --method context or word-lda is likely to do better."
        yield replace(model, notes=(note, *model.notes))


def _fit_topics(items: Items, job: Fitting) -> TopicModel:
    job.progress("Finding reasons")
    options = job.options
    counts = by_conversation(job.sample, items.count(job.sample.turns))
    tfidf = TfIdf.fit(counts, options.bag_length)
    bags = tfidf.bags(counts[np.diff(counts.indptr) > 0])

    def fit(topics: int) -> tuple[Lda, Decay]:
        lda = Lda.fit(bags, topics, options, job.seed)
        covered = np.bincount(lda.mixtures(bags).argmax(axis=1), minlength=topics)
        ordered = replace(lda, counts=lda.counts[:, np.argsort(-covered, kind="stable")])
        return ordered, Decay.fit(covered / len(job.sample), options.slope)

    # There cannot be more topics to tell apart than there are conversations, or items.
    most = min(bags.shape)
    asked = (
        [job.reasons] if job.reasons else range(options.k_min, options.k_max + 1, options.k_step)
    )
    tried = [count for count in asked if count <= most] or [most]
    with threadpool_limits(1, "blas"):
        lda, decay = first_complying(tried, fit, options.tail_ratio)
        model = TopicModel(items, tfidf, lda, decay, fallback_themes(lda.counts.T))
    if job.languages is not None and job.languages.n_unique() > 1:
        model = replace(model, notes=(_LANGUAGES,))
    if job.reasons or decay.tail_ratio >= options.tail_ratio:
        return model
    advice = "raise --k-max" if asked[-1] <= most else "give more conversations"
    if most < min(asked[-1], bags.shape[0]) and items.clusters is not None:
        advice = "change --eps for more clusters"
    note = (
        f"No count of topics up to {tried[-1]} put {options.tail_ratio:.0%} of them in the tail, "
        f"so that last one was kept. Lower --tail-ratio, set --reasons, or {advice}."
    )
    return replace(model, notes=(*model.notes, note))
