"""`export`."""

import os
from typing import Any

import numpy as np
import polars as pl

from callsift.analysis import Analysis, cases_of
from callsift.api.results import Result, load_model, state_of
from callsift.bots import Bot, Source, build, open_target
from callsift.bots.requests import requests
from callsift.concept.distinct import keys
from callsift.concept_result import Concepts, holds_concepts
from callsift.concept_result.model import masked
from callsift.core.arrays import ranks_in_groups
from callsift.core.corpus import Corpus
from callsift.core.progress import Progress, quiet
from callsift.core.result import OTHER_ID
from callsift.labelling import mask, mask_texts
from callsift.model import Model
from callsift.options.analysis import SavedEncoderOptions
from callsift.options.export import EXPORT, ExportOptions
from callsift.options.group import refuse_unknown
from callsift.privacy import Masker
from callsift.revise.steps import numbers, translated
from callsift.store import State

_FEWEST_READ = 300  # conversations of a reason, or distinct sentences of a concept


def export(
    result: Result | Concepts,
    to: str,
    output: str | os.PathLike[str] | None = None,
    *,
    progress: Progress = quiet,
    **options: Any,
) -> Bot:
    """Makes an intent with training phrases of each reason or concept, and writes it to `output`.

    `to` is `rasa`, `dialogflow-cx`, `lex`, `watsonx` or `clu`. Each flag of `callsift export` is a
    keyword, such as `top=10`. Without `output`, the file waits for the result's `save`.
    """
    refuse_unknown("export", options, *EXPORT)
    target, wanted = open_target(to), ExportOptions.among(options)
    most, opening = max(_FEWEST_READ, 3 * wanted.phrases), vars(SavedEncoderOptions.among(options))
    progress("Choosing phrases")
    if not isinstance(result, Analysis | Concepts) and holds_concepts(result):
        result = Concepts.load(result, **opening)
    if isinstance(result, Concepts):
        source = _of_concepts(result, most, wanted.mask and result.model.masker is None)
    else:
        model, state = load_model(result, **opening), state_of(result, briefly=True)
        source = _of_reasons(model, state, most, wanted.mask and model.masker is None)
    bot = build(source, target, wanted)
    if output is not None:
        bot.save(output)
    return bot


def _of_reasons(model: Model, state: State, most: int, must_mask: bool) -> Source:
    # Results of formats 1 and 2 do not keep their ranking.
    outcome = state.outcome or Analysis(model, state).state.outcome
    assert outcome
    cases = cases_of(model, state)
    lots = state.corpus.lots(0)
    rows = np.unique(
        cases.conversations[ranks_in_groups(cases.reasons, lots[cases.conversations]) < most]
    )
    sample = cases.take(rows[np.argsort(lots[rows], kind="stable")])
    masker = Masker.fit(state.corpus) if must_mask else None
    places = translated(
        sample.labels.turn_reasons, numbers(model.reasons), np.arange(len(model.reasons))
    )
    turns = mask(masker, sample.corpus).turns.with_columns(
        id=pl.Series([*model.reasons, OTHER_ID]).gather(places)
    )
    ranked = [model.reasons[key] for key in outcome.ranking["reason_id"]]
    unsettled = [reason.id for reason in ranked if reason.status == "emerging"]
    notes = {
        f"Left out until you adopt them with `edit`: the emerging {', '.join(unsettled)}.": (
            unsettled
        ),
        "Some turns have no known speaker, so check the phrases for agents' words.": (
            turns["speaker"].has_nulls()
        ),
    }
    return Source(
        _names({one.id: one.name for one in ranked if one.id not in unsettled}, masker),
        requests(turns.filter(pl.col("id") != OTHER_ID)),
        [note for note, applies in notes.items() if applies],
    )


def _of_concepts(concepts: Concepts, most: int, must_mask: bool) -> Source:
    """A concept's sentences are what the user wants taught, so none is trimmed or doubted."""
    rows = concepts.sentences.drop_nulls("text")
    masker = Masker.fit(Corpus.of_texts(rows["text"].unique().sort())) if must_mask else None
    said = rows.filter(pl.col("concept_id") != OTHER_ID).group_by("text", id="concept_id").len()
    said = (
        said.with_columns(lot=keys(said["text"]))
        .sort("len", "lot", "text", "id", descending=True)
        .filter(pl.int_range(pl.len()).over("id") < most)
    )
    listed = concepts.concepts.filter(pl.col("concept_id") != OTHER_ID)
    return Source(
        _names(dict(listed["concept_id", "name"].rows()), masker),
        said.select("id", text=masked(masker, said["text"]), weight="len", lead=-np.inf),
    )


def _names(names: dict[str, str], masker: Masker | None) -> dict[str, str]:
    return dict(zip(names, mask_texts(masker, [*names.values()]) if names else [], strict=True))
