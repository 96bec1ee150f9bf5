"""`inspect` and `convert`."""

import json
from dataclasses import replace
from typing import Any, BinaryIO, overload

import numpy as np
import polars as pl

from callsift.core.corpus import AnyCorpus, Corpus
from callsift.options.group import refuse_unknown
from callsift.options.reading import InspectOptions, ReadOptions
from callsift.privacy import Masker, without_contacts
from callsift.read import Reading, canonical, read
from callsift.read.inspection import Inspection


def inspect(inputs: Any, **options: Any) -> Inspection:
    """Says what is understood of an export, and what is skipped. Print the result to see it all.

    `inputs` and the keywords are those of `analyze`. The sample is masked unless `mask=False`.
    """
    refuse_unknown("inspect", options, InspectOptions, ReadOptions)
    masks = InspectOptions.among(options).mask
    reading = read(inputs, ReadOptions.among(options))
    sample = _typical(reading.corpus)
    if masks:
        sample = Masker.fit(reading.corpus).mask(sample)
        reading, sample = _without_contacts(reading, sample)
    return Inspection.of(reading, sample, masks)


@overload
def convert(
    inputs: Any, *, output: None = None, notes: list[str] | None = None, **options: Any
) -> list[dict[str, Any]]: ...
@overload
def convert(
    inputs: Any, *, output: BinaryIO, notes: list[str] | None = None, **options: Any
) -> None: ...
def convert(
    inputs: Any, *, output: BinaryIO | None = None, notes: list[str] | None = None, **options: Any
) -> list[dict[str, Any]] | None:
    """The conversations as canonical records, with nothing masked.

    Given `output`, a file open for bytes, it writes them there as JSON Lines instead. What was
    skipped or assumed is added to the list `notes`.
    """
    refuse_unknown("convert", options, ReadOptions)
    reading = read(inputs, ReadOptions.among(options))
    if notes is not None:
        notes += reading.notes
    runs = canonical.lines(reading.corpus)
    if output is None:
        return [json.loads(line) for run in runs for line in run.splitlines()]
    output.writelines(runs)
    return None


def _without_contacts(reading: Reading, sample: Corpus) -> tuple[Reading, Corpus]:
    """An id or a file's name can be a customer's email or phone number."""
    name = without_contacts(sample.conversations["id"][0])
    return replace(
        reading,
        source=without_contacts(reading.source),
        notes=tuple(map(without_contacts, reading.notes)),
        unreadable=tuple(map(without_contacts, reading.unreadable)),
        accounts=tuple(replace(it, name=without_contacts(it.name)) for it in reading.accounts),
    ), replace(sample, conversations=sample.conversations.with_columns(id=pl.lit(name)))


def _typical(corpus: AnyCorpus) -> Corpus:
    """A conversation of middling length."""
    lengths = np.diff(corpus.offsets)
    order = np.lexsort((corpus.conversations["id"].rank().to_numpy(), lengths))
    spoken = order[lengths[order] > 0] if lengths.any() else order
    return corpus.take(spoken[[len(spoken) // 2]].astype(np.int64))
