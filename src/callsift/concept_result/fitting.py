"""Finding concepts, stage by stage: mask, fit, describe, freeze."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from callsift.concept import method_named
from callsift.concept.distinct import distinct
from callsift.concept.protocol import NONE, Task
from callsift.concept_result.model import Concept, ConceptModel, Seen, masked
from callsift.core.corpus import Corpus
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.describe.concepts import describe_concepts
from callsift.encode import LateEncoder, encoder_name
from callsift.encode.default import choose_encoder
from callsift.options.analysis import RunOptions
from callsift.options.concepts import ENCODERS, ConceptOptions
from callsift.options.nbest import NbestOptions
from callsift.privacy import Masker, without_contacts
from callsift.text.language import LANGUAGE_SAMPLE, languages_of, shares_of
from callsift.text.language_names import ENGLISH

_FEW_SENTENCES = 100


def fit(
    texts: pl.Series,
    source: str,
    finding: ConceptOptions,
    run: RunOptions,
    nbest: NbestOptions,
    progress: Progress,
) -> tuple[ConceptModel, pl.DataFrame]:
    """The model, and each row's masked `text` and `concept_id`."""
    if not texts.count():
        raise CallsiftError(
            f"There are no sentences in {source}. Give one a line, or name their column with "
            "--text-column."
        )
    masker = None
    if run.mask:
        progress("Masking personal details")
        masker = Masker.fit(Corpus.of_texts(texts.drop_nulls().unique().sort()))
    texts = masked(masker, texts)
    sentences = distinct(texts, run.seed)
    languages = shares_of(languages_of(pl.Series(sentences.texts[:LANGUAGE_SAMPLE])))
    choice, chosen = choose_encoder(finding.encoder, languages, ENCODERS[finding.method])
    encoder = LateEncoder(choice, progress, device=finding.device)
    wanted = finding.concepts and min(finding.concepts, len(sentences.texts))
    with threadpool_limits(1):
        task = Task(sentences, wanted, run.seed, encoder, nbest, progress)
        found = method_named(finding.method).find(task)
    progress("Naming the concepts")
    names, typical = describe_concepts(sentences.texts, sentences.counts, found.concepts, encoder)
    sizes = np.bincount(found.concepts, sentences.counts)
    numbers = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    concepts = list(map(Concept, (f"c{number}" for number in numbers), names, typical))
    notes = _notes(len(sentences.texts), texts.null_count(), len(concepts), finding.concepts)
    if finding.method == "nbest" and set(languages) != {ENGLISH}:
        chosen.append("`nbest` needs a --translator that reads it. The default reads only English.")
    facts = {
        "source": without_contacts(source) if masker else source,
        "method": finding.method,
        "encoder": _findable(choice),
        "encoder_name": encoder_name(choice),
        "languages": list(languages),
        "seed": run.seed,
        "notes": [*chosen, *found.notes, *notes],
        "last_id": len(concepts),
    }
    seen = Seen.of(sentences.texts, found.concepts, np.zeros(len(found.concepts), bool))
    model = ConceptModel(facts, masker, encoder, found.classifier, concepts, seen)
    return model, model.labelled(texts, np.append(found.concepts, NONE)[sentences.of_row])


def _findable(choice: Any) -> str:
    """The classifier needs its encoder again, so a folder's path is saved, less the user's home."""
    if not isinstance(choice, str | os.PathLike):
        return encoder_name(choice)
    path = Path(choice).expanduser().absolute()
    if not Path(os.fspath(path).removesuffix(":float")).is_dir():
        return os.fspath(choice)
    at_home = path.is_relative_to(Path.home())
    return os.fspath("~" / path.relative_to(Path.home()) if at_home else path)


def _notes(sentences: int, blank: int, found: int, wanted: int | None) -> list[str]:
    notes = {
        f"Blank rows, which keep their place and have no concept: {blank:,}.": blank,
        f"With fewer than {_FEW_SENTENCES} distinct sentences, the concepts are a rough guide.": (
            sentences < _FEW_SENTENCES
        ),
        f"{found} concepts could be told apart, not the {wanted} asked for.": (
            wanted and found != wanted
        ),
    }
    return [note for note, applies in notes.items() if applies]
