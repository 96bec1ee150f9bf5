"""The main job: mask, fit, freeze, label, describe."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import safetensors.numpy

from callsift.analysis import Analysis
from callsift.core.checkpoints import Checkpoints
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.describe import describe_reasons
from callsift.encode import LateEncoder, encoder_name
from callsift.encode.default import choose_encoder
from callsift.insight import check_rates
from callsift.labelling import Run, label, mask, mask_texts
from callsift.model import Model
from callsift.options.analysis import ReasonOptions, RunOptions
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.options.topics import TopicOptions
from callsift.pipeline.samples import sample_turns, with_each_reason
from callsift.privacy import Masker
from callsift.read import Reading
from callsift.reasons import METHODS, Fitting, ReasonModel
from callsift.revise.revision import Ids
from callsift.store import State
from callsift.store.model import array_bytes
from callsift.text.language import conversation_languages, shares_of

_FEW_CONVERSATIONS = 200


@dataclass(frozen=True)
class Settings:
    finding: ReasonOptions
    run: RunOptions
    encoder: Any
    topics: TopicOptions
    costing: CostOptions
    automation: AutomationOptions
    start_from: Any
    previous: Model | None
    device: str = "auto"


def fit(reading: Reading, settings: Settings, progress: Progress) -> Analysis:
    corpus, wanted, seed = reading.corpus, settings.finding.reasons, settings.run.seed
    if not corpus.turn_count:
        raise CallsiftError(
            f"{reading.source} has no turns with text. Check the export, or name the column "
            "that holds the messages with --text-column."
        )
    check_rates(corpus, settings.costing)
    masker, run = None, Run.over(corpus, progress)
    if settings.run.mask:
        progress("Masking personal details")
        masker = Masker.fit(corpus)
        corpus = mask(masker, corpus, run)
        reading = replace(reading, corpus=corpus)  # lets go of the unmasked one
    start = None
    if settings.start_from is not None:
        from callsift.revise.start_list import read_start

        start = read_start(settings.start_from, corpus, partial(mask_texts, masker))
    method = METHODS[settings.finding.method]
    rows = corpus.sample_rows(sample_turns(corpus, method.sample_conversations), seed)
    sample = corpus.take(rows)
    languages = conversation_languages(sample)
    spoken = shares_of(languages)
    choice, language_notes = choose_encoder(settings.encoder, spoken)
    encoder = LateEncoder(choice, progress, device=settings.device)
    job = Fitting(
        sample, encoder.opened, wanted, seed, settings.topics, progress, corpus, languages
    )
    # A model's words are unmasked if the turns are, and those are kept only in the result.
    fitted = _fitted(settings.finding.method, job, run.checkpoints if masker else None)
    progress("Labelling every conversation")
    labels = label(fitted, corpus, run)
    progress("Naming the reasons")
    if len(rows) < len(corpus):
        rows = with_each_reason(rows, labels, corpus.lots(seed))
        sample = corpus.take(rows)
    sample_reasons = labels.turn_reasons[corpus.turn_rows(rows)]
    found = describe_reasons(sample.turns, sample_reasons, fitted.themes, encoder)
    explained = fitted.explain(corpus)
    for at, own in enumerate(explained.key_utterances):
        found[at] = replace(found[at], key_utterances=own)

    options = asdict(settings.finding) | asdict(settings.run)
    options |= {
        "encoder": encoder_name(choice),
        "languages": list(spoken),
        "codes": start.column if start else None,
    }
    notes = [*reading.notes, *language_notes, *explained.notes]
    notes += _notes(len(corpus), len(found), wanted)
    model = Model(
        options,
        masker,
        fitted,
        encoder,
        found,
        Ids(),
        settings.costing,
        settings.automation,
    )
    if previous := settings.previous:
        from callsift.revise.lineage import Earlier, inherit

        progress("Matching the earlier reasons")
        ids = previous.fresh_ids()
        seen = previous.fitted_cases(sample, previous.fitted_labels(sample))
        found, steps = inherit(
            found, sample_reasons, Earlier(seen, previous.found, previous.steps, ids)
        )
        model = replace(model, found=found, steps=steps, ids=ids)
    cases = model.revised(corpus, labels)
    if start:
        from callsift.revise.starting import start_from

        progress("Learning your list")
        revision = model.revision(cases)
        notes += start_from(revision, start)
        model, cases = replace(model, steps=revision.steps), revision.cases
    model = model.about(reading.source, notes)
    state = State(corpus, labels, model.with_lasting_ids(explained))
    return Analysis(model, state, progress, cases=cases, checkpoints=run.checkpoints)


def _fitted(name: str, job: Fitting, checkpoints: Checkpoints | None) -> ReasonModel:
    method = METHODS[name]
    if checkpoints is None or job.whole is None:
        return method.fit(job)

    def frames() -> list[pl.DataFrame]:
        settings, arrays = method.fit(job).to_parts()
        return [pl.DataFrame({"settings": [json.dumps(settings)], "arrays": [array_bytes(arrays)]})]

    asked = repr((name, job.reasons, job.seed, job.options)).encode()
    encoder = job.encoder.encode(["An encoder is known by its vector for this."]).tobytes()
    (saved,) = checkpoints.kept([asked, encoder, np.sort(job.whole.keys).tobytes()], frames)
    settings, arrays = saved.row(0)
    return method.load(json.loads(settings), safetensors.numpy.load(arrays), job.encoder)


def _notes(conversations: int, found: int, wanted: int | None) -> list[str]:
    notes = []
    if conversations < _FEW_CONVERSATIONS:
        notes.append(
            f"With fewer than {_FEW_CONVERSATIONS} conversations, the reasons are a rough guide."
        )
    if wanted and found < wanted:
        notes.append(f"Only {found} of the {wanted} reasons asked for could be told apart.")
    return notes
