"""The main job, stage by stage: mask, fit, freeze, label, describe."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from callsift.analysis import Analysis, ModelParts, RunInfo
from callsift.core.corpus import Corpus
from callsift.core.encoder import Encoder
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.core.result import Labels
from callsift.core.threads import in_parallel
from callsift.describe import describe_reasons
from callsift.privacy import Masker
from callsift.read import Reading
from callsift.reasons import METHODS, ReasonModel

_SAMPLE_CONVERSATIONS = 4_000
_SAMPLE_TURNS = 40_000
_SAMPLE_BYTES = 16_000_000
_BATCH_TURNS = 20_000
_MASKED_TURNS = 40_000
_BATCHES_AT_ONCE = 4
_FEW_CONVERSATIONS = 200


@dataclass(frozen=True)
class Settings:
    method: str
    reasons: int | None
    seed: int
    encoder: str
    mask: bool


def run(reading: Reading, settings: Settings, encoder: Encoder, progress: Progress) -> Analysis:
    corpus = reading.corpus
    if corpus.turns.is_empty():
        raise CallsiftError(
            f"{reading.source} has no turns with text. Check the export, or name the column "
            "that holds the messages with --text-column."
        )
    masker = None
    if settings.mask:
        progress("Masking personal details")
        masker = Masker.fit(corpus)
        corpus = mask(masker, corpus)
    rows = corpus.sample_rows(_sample_turns(corpus), settings.seed)
    sample = corpus.take(rows)
    model = METHODS[settings.method](
        sample, encoder, reasons=settings.reasons, seed=settings.seed, progress=progress
    )
    progress("Labelling every conversation")
    labels = label(model, corpus)
    progress("Naming the reasons")
    sample_reasons = labels.turn_reasons[corpus.turn_rows(rows)]
    reasons = describe_reasons(sample.turns, sample_reasons, model.themes, encoder)

    # A folder's path says more about the user's machine than a shared report should.
    folder = Path(settings.encoder).expanduser()
    settings = replace(settings, encoder=folder.resolve().name) if folder.is_dir() else settings
    notes = (*reading.notes, *_notes(len(corpus), len(reasons), settings.reasons))
    info = RunInfo(
        reading.source, settings.method, settings.encoder, settings.seed, settings.mask, notes
    )
    fitted, arrays = model.to_parts()
    stored = {
        "options": asdict(settings),
        "source": reading.source,
        "notes": notes,
        "masker": masker.to_json() if masker else None,
        "reasons": [asdict(reason) for reason in reasons],
        "fitted": fitted,
    }
    return Analysis.build(corpus, labels, reasons, ModelParts(stored, arrays), info)


def mask(masker: Masker, corpus: Corpus) -> Corpus:
    batches = in_parallel(masker.mask, corpus.batches(_MASKED_TURNS), _BATCHES_AT_ONCE)
    text = pl.concat([batch.turns["text"] for batch in batches], rechunk=True)
    return replace(corpus.with_text(text), metadata=pl.concat(batch.metadata for batch in batches))


def label(model: ReasonModel, corpus: Corpus) -> Labels:
    return Labels.join(in_parallel(model.label, corpus.batches(_BATCH_TURNS), _BATCHES_AT_ONCE))


def _sample_turns(corpus: Corpus) -> int:
    """Enough for some thousands of conversations, unless they are very long."""
    turns = corpus.turns.height
    wanted = max(_SAMPLE_TURNS, turns * _SAMPLE_CONVERSATIONS // len(corpus))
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
