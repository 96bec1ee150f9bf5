"""`grid_search`."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from callsift.core.corpus import AnyCorpus
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.core.result import OTHER_ID
from callsift.encode import check_device, open_encoder
from callsift.encode.default import choose_encoder
from callsift.labelling import label, mask
from callsift.options.analysis import EncoderOptions, RunOptions
from callsift.options.group import refuse_unknown
from callsift.options.reading import ReadOptions
from callsift.options.topics import GRID_EPS, GRID_MIN_PTS, GRID_SCORES, GridOptions, TopicOptions
from callsift.pipeline.samples import sample_turns
from callsift.privacy import Masker
from callsift.read import read, read_truth
from callsift.reasons import Fitting, ReasonModel, topics
from callsift.scores import Scores, score
from callsift.text.language import conversation_languages, shares_of


def grid_search(
    inputs: Any,
    truth: Any,
    *,
    min_pts: int | Iterable[int] = GRID_MIN_PTS,
    eps: float | Iterable[float] = GRID_EPS,
    progress: Progress = quiet,
    **options: Any,
) -> pl.DataFrame:
    """Fits ELDA for each pair of `min_pts` and `eps`, and returns their scores, best first.

    `truth` is as for `evaluate`, and `score="overlap"` names the score that ranks. Other keywords
    are those of `analyze`. A pair that finds no cluster has no scores.
    """
    groups = GridOptions, EncoderOptions, RunOptions, ReadOptions, TopicOptions
    refuse_unknown("grid_search", options, *groups)
    by, run = GridOptions.among(options).score, RunOptions.among(options)
    shared, encoding = TopicOptions.among(options), EncoderOptions.among(options)
    check_device(encoding.device)
    pairs = product(_values(min_pts), _values(eps))
    grid = [replace(shared, min_pts=count, eps=reach) for count, reach in pairs]
    if not grid:
        raise CallsiftError("The grid is empty. Give at least one --min-pts and one --eps.")
    progress("Reading")
    reading, known = read(inputs, ReadOptions.among(options), progress), read_truth(truth)
    corpus = reading.corpus
    if not corpus.turn_count:
        raise CallsiftError(f"{reading.source} has no turns with text. Check --text-column.")
    if getattr(_scores(None, corpus, known), by) is None:  # also finds ids that do not match
        raise CallsiftError(f"--score {by} needs one label a conversation. Use one_to_one_f1.")
    if run.mask:
        progress("Masking personal details")
        corpus = mask(Masker.fit(corpus), corpus)
    drawn = corpus.sample_rows(sample_turns(corpus, topics.ELDA.sample_conversations), run.seed)
    sample = corpus.take(drawn)
    choice, notes = choose_encoder(encoding.encoder, shares_of(conversation_languages(sample)))
    for note in notes:
        progress(note)
    encoder = open_encoder(choice, progress, encoding.device)
    job = Fitting(sample, encoder, None, run.seed, shared, progress)
    rows = []
    for setting, model in zip(grid, topics.elda_models(job, grid), strict=True):
        row = {"min_pts": setting.min_pts, "eps": setting.eps, "clusters": 0, "reasons": 0}
        figures = dict.fromkeys(GRID_SCORES)
        if model:
            scores = _scores(model, corpus, known)
            row |= {"clusters": len(model.items.names), "reasons": scores.reasons}
            figures = {name: getattr(scores, name) for name in GRID_SCORES}
        rows.append(row | figures)
        progress(f"Tried {len(rows)} of {len(grid)} settings")
    table = pl.DataFrame(rows, infer_schema_length=None)
    return table.sort(by, descending=by != "share_error", nulls_last=True, maintain_order=True)


def _values(given: Any) -> list[Any]:
    return list(dict.fromkeys(given)) if isinstance(given, Iterable) else [given]


def _scores(model: ReasonModel | None, corpus: AnyCorpus, known: pl.DataFrame) -> Scores:
    """With no model, every conversation is `other`."""
    themes = model.themes if model else np.zeros(0, int)
    reasons = pl.DataFrame(
        {
            "reason_id": [*(f"r{at + 1}" for at in range(len(themes))), OTHER_ID],
            "theme_id": [*(f"t{theme + 1}" for theme in themes), OTHER_ID],
        }
    )
    ids = corpus.conversations.select(conversation_id="id")
    if not model:
        return score(ids.with_columns(reason_id=pl.lit(OTHER_ID), share=1.0), reasons, known)
    owners, places, shares = label(model, corpus).shares
    assignments = ids[owners].with_columns(reasons["reason_id"].gather(places), shares)
    return score(assignments, reasons, known)
