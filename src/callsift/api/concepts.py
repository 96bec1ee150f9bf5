"""`concepts` and `classify`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from callsift.analysis import Analysis
from callsift.api.sentences import gather
from callsift.concept_result import Concepts, holds_concepts
from callsift.concept_result.fitting import fit
from callsift.concept_result.model import ConceptModel
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.encode import check_device
from callsift.options.analysis import RunOptions
from callsift.options.concepts import (
    CLASSIFY,
    CONCEPTS,
    ClassifyOptions,
    ConceptOptions,
    SentenceOptions,
)
from callsift.options.group import refuse_unknown
from callsift.options.nbest import NbestOptions
from callsift.read.sentences import sources_of
from callsift.store import load_model_parts


def concepts(inputs: Any, *, progress: Progress = quiet, **options: Any) -> Concepts:
    """Sorts sentences into named concepts, and trains a classifier on them.

    `inputs` is a list of strings or dicts, a frame, one or more paths, or an analysis or its
    folder. The folder of an earlier result gives that result with your corrections learned. Each
    flag of `callsift concepts` is a keyword, such as `concepts=20`.
    """
    refuse_unknown("concepts", options, *CONCEPTS)
    finding, run = ConceptOptions.among(options), RunOptions.among(options)
    nbest, reading = NbestOptions.among(options), SentenceOptions.among(options)
    check_device(finding.device)
    if finding.method != "nbest":
        nbest.refuse_changes("--method nbest")
    sources = sources_of(inputs) if not isinstance(inputs, Analysis) else [inputs]
    if len(sources) == 1 and isinstance(sources[0], Path) and holds_concepts(sources[0]):
        if options.keys() - {"encoder", "device"}:
            raise CallsiftError(
                f"{sources[0]} holds concepts already, and learning from its corrections takes no "
                f"options. To start afresh, name {sources[0] / 'sentences.csv'} as the input."
            )
        return Concepts.load(
            sources[0], encoder=finding.encoder, device=finding.device, progress=progress
        )
    progress("Reading")
    texts, name, notes = gather(sources, reading, may_sample=True)
    model, rows = fit(texts, name, finding, run, nbest, progress)
    facts = {**model.facts, "notes": [*notes, *model.facts["notes"]]}
    return Concepts(replace(model, facts=facts), rows)


def classify(
    result: Concepts | str | os.PathLike[str],
    inputs: Any,
    *,
    progress: Progress = quiet,
    **options: Any,
) -> pl.DataFrame:
    """`text` (masked), `concept_id`, `name` and `confidence` for each sentence, in their order.

    `inputs` is as for `concepts`, or one sentence. What fits no concept gets the id `other`.
    """
    refuse_unknown("classify", options, *CLASSIFY)
    encoding = ClassifyOptions.among(options)
    check_device(encoding.device)
    if isinstance(result, Concepts):
        model = result.model
        if encoding != ClassifyOptions():
            encoder = model.encoder.choice if encoding.encoder is None else encoding.encoder
            model = ConceptModel.from_parts(model.to_parts(), encoder, progress)
            model.encoder.device = encoding.device
    elif holds_concepts(result):
        model = Concepts.load(result, progress=progress, **vars(encoding)).model
    else:
        model = ConceptModel.from_parts(load_model_parts(result), encoding.encoder, progress)
        model.encoder.device = encoding.device
    sources = sources_of(inputs) if not isinstance(inputs, Analysis) else [inputs]
    return model.classify(gather(sources, SentenceOptions.among(options), may_sample=False).texts)
