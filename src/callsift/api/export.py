"""`export`."""

import os
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.analysis import Analysis
from callsift.api.results import load
from callsift.bots import Bot, Source, build, open_target
from callsift.bots.requests import requests
from callsift.concept.distinct import keys
from callsift.concept_result import Concepts, holds_concepts
from callsift.concept_result.model import masked
from callsift.core.corpus import Corpus
from callsift.core.progress import Progress, quiet
from callsift.core.result import OTHER_ID
from callsift.labelling import mask, mask_texts
from callsift.options.analysis import SavedEncoderOptions
from callsift.options.export import EXPORT, ExportOptions
from callsift.options.group import refuse_unknown
from callsift.privacy import Masker

_FEWEST_READ = 300  # conversations of a reason, or distinct sentences of a concept


def export(
    result: Analysis | Concepts | str | os.PathLike[str],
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
    if not isinstance(result, Analysis | Concepts):
        progress("Opening the result")
        opener = Concepts.load if holds_concepts(result) else load
        result = opener(result, **vars(SavedEncoderOptions.among(options)))
    progress("Choosing phrases")
    most = max(_FEWEST_READ, 3 * wanted.phrases)
    must_mask = wanted.mask and result.model.masker is None
    source = (
        _of_reasons(result, most, must_mask)
        if isinstance(result, Analysis)
        else _of_concepts(result, most, must_mask)
    )
    bot = build(source, target, wanted)
    if output is not None:
        bot.save(output)
    return bot


def _of_reasons(analysis: Analysis, most: int, must_mask: bool) -> Source:
    corpus, reasons = analysis.state.corpus, analysis.turns["reason_id"]
    rows = _sample(corpus, reasons, most)
    sample = corpus.take(rows)
    masker = Masker.fit(corpus) if must_mask else None
    turns = mask(masker, sample).turns.with_columns(id=reasons[corpus.turn_rows(rows)])
    ranked = analysis.tables["automation"].select("reason_id")
    listed = ranked.join(analysis.reasons, on="reason_id", maintain_order="left")
    unsettled = listed.filter(status="emerging")["reason_id"].to_list()
    notes = {
        f"Left out until you adopt them with `edit`: the emerging {', '.join(unsettled)}.": (
            unsettled
        ),
        "Some turns have no known speaker, so check the phrases for agents' words.": (
            turns["speaker"].has_nulls()
        ),
    }
    return Source(
        _names(listed.filter(~pl.col("reason_id").is_in(unsettled))["reason_id", "name"], masker),
        requests(turns.filter(pl.col("id") != OTHER_ID)),
        [note for note, applies in notes.items() if applies],
    )


def _sample(corpus: Corpus, reasons: pl.Series, most: int) -> NDArray[np.int64]:
    """Enough conversations to have `most` of each reason, in an order decided by content."""
    order = pl.DataFrame({"row": corpus.sample_rows(corpus.turns.height, 0)})
    cases = pl.DataFrame({"row": corpus.owners, "id": reasons}).unique()
    early = order.join(cases, on="row", maintain_order="left").group_by("id").head(most)
    return order.filter(pl.col("row").is_in(early["row"].to_list()))["row"].to_numpy()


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
        _names(listed["concept_id", "name"], masker),
        said.select("id", text=masked(masker, said["text"]), weight="len", lead=-np.inf),
    )


def _names(listed: pl.DataFrame, masker: Masker | None) -> dict[str, str]:
    ids, names = (column.to_list() for column in listed)
    return dict(zip(ids, mask_texts(masker, names) if names else [], strict=True))
