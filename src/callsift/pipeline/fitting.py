"""The main job: mask, fit, freeze, label, describe."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from callsift.analysis import Analysis
from callsift.core.corpus import Corpus
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.describe import describe_reasons
from callsift.encode import LateEncoder, encoder_name
from callsift.insight import check_rates
from callsift.labelling import label, mask, mask_texts
from callsift.model import Model
from callsift.options.analysis import ReasonOptions, RunOptions
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.options.topics import TopicOptions
from callsift.privacy import Masker
from callsift.read import Reading
from callsift.reasons import METHODS, Fitting
from callsift.revise.revision import Ids
from callsift.store import State

_SAMPLE_TURNS = 40_000
_SAMPLE_BYTES = 16_000_000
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
    if corpus.turns.is_empty():
        raise CallsiftError(
            f"{reading.source} has no turns with text. Check the export, or name the column "
            "that holds the messages with --text-column."
        )
    check_rates(corpus, settings.costing)
    encoder = LateEncoder(settings.encoder, progress, device=settings.device)
    masker = None
    if settings.run.mask:
        progress("Masking personal details")
        masker = Masker.fit(corpus)
        corpus = mask(masker, corpus)
    start = None
    if settings.start_from is not None:
        from callsift.revise.start_list import read_start

        start = read_start(settings.start_from, corpus, partial(mask_texts, masker))
    method = METHODS[settings.finding.method]
    rows = corpus.sample_rows(sample_turns(corpus, method.sample_conversations), seed)
    sample = corpus.take(rows)
    job = Fitting(sample, encoder.opened, wanted, seed, settings.topics, progress, corpus)
    fitted = method.fit(job)
    progress("Labelling every conversation")
    labels = label(fitted, corpus)
    progress("Naming the reasons")
    sample_reasons = labels.turn_reasons[corpus.turn_rows(rows)]
    found = describe_reasons(sample.turns, sample_reasons, fitted.themes, encoder)
    explained = fitted.explain(corpus)
    for at, own in enumerate(explained.key_utterances):
        found[at] = replace(found[at], key_utterances=own)

    options = asdict(settings.finding) | asdict(settings.run)
    options |= {"encoder": encoder_name(settings.encoder), "codes": start.column if start else None}
    notes = [*reading.notes, *explained.notes, *_notes(len(corpus), len(found), wanted)]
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
    if start:
        from callsift.revise.starting import start_from

        progress("Learning your list")
        revision = model.revision(corpus, labels)
        notes += start_from(revision, start)
        model = replace(model, steps=revision.steps)
    model = model.about(reading.source, notes)
    return Analysis(model, State(corpus, labels, model.with_lasting_ids(explained)), progress)


def sample_turns(corpus: Corpus, conversations: int) -> int:
    """Enough for that many conversations, unless they are very long."""
    turns = corpus.turns.height
    wanted = max(_SAMPLE_TURNS, turns * conversations // len(corpus))
    size = int(corpus.turns["text"].str.len_bytes().to_numpy().sum(dtype=np.int64))
    return max(min(wanted, turns * _SAMPLE_BYTES // size), 1)


def _notes(conversations: int, found: int, wanted: int | None) -> list[str]:
    notes = []
    if conversations < _FEW_CONVERSATIONS:
        notes.append(
            f"With fewer than {_FEW_CONVERSATIONS} conversations, the reasons are a rough guide."
        )
    if wanted and found < wanted:
        notes.append(f"Only {found} of the {wanted} reasons asked for could be told apart.")
    return notes
