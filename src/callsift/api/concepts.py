"""`concepts` and `classify`."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from callsift.analysis import Analysis
from callsift.concept_result import Concepts, holds_concepts
from callsift.concept_result.fitting import fit
from callsift.concept_result.model import ConceptModel
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.describe.requests import customer_turns, requests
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
from callsift.read.sentences import name_of, read_sentences, sources_of
from callsift.store import has_state, load_model_parts
from callsift.store.manifest import read_intact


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
    return Concepts(*fit(*_read(sources, reading), finding, run, nbest, progress))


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
    return model.classify(_read(sources, SentenceOptions.among(options))[0])


def _read(sources: list[Any], options: SentenceOptions) -> tuple[pl.Series, str]:
    texts, names = zip(*(_read_one(source, options) for source in sources), strict=True)
    return pl.concat(texts), names[0] + (f" and {len(names) - 1} more" if names[1:] else "")


def _read_one(source: Any, options: SentenceOptions) -> tuple[pl.Series, str]:
    name = "the analysis" if isinstance(source, Analysis) else name_of(source)
    if isinstance(source, Analysis):
        turns = customer_turns(source.turns)
    elif isinstance(source, Path) and has_state(source):
        turns = customer_turns(pl.read_parquet(read_intact(source, "turns.parquet")))
    elif options.reason is None:
        return read_sentences(source, options.text_column), name
    else:
        raise CallsiftError(f"--reason needs a folder that `analyze` wrote, and {name} is not one.")
    if options.reason is not None:
        if options.reason not in turns["reason_id"]:
            raise CallsiftError(
                f"In {name}, no customer speaks of a reason {options.reason!r}. "
                "Take an id from its reasons.csv."
            )
        turns, name = turns.filter(reason_id=options.reason), f"{options.reason} of {name}"
    return requests(turns)["text"], f"the requests in {name}"
