"""What an executor does with each batch."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import safetensors.numpy

from callsift.analysis import tables_of
from callsift.core.result import Labels
from callsift.insight import Tables
from callsift.insight.estimate import Pace
from callsift.model import Model
from callsift.privacy.pseudonyms import KEY_VARIABLE
from callsift.spark.arrow import runs, tagged
from callsift.spark.reader import Reader
from callsift.spark.sums import sums_of
from callsift.store import ModelParts

_LABELLED_TURNS = 20_000


@dataclass(frozen=True)
class Job:
    """All that the driver has settled. The model travels as it is saved: JSON and plain arrays."""

    reader: Reader
    settings: str
    arrays: bytes
    encoder: Any
    pseudonym_key: str
    pace: Pace
    codes: str | None  # the column with the team's own
    schemas: dict[str, pl.Schema]  # of `outputs`

    def run(self, batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        os.environ[KEY_VARIABLE] = self.pseudonym_key
        model = _loaded(self.settings, self.arrays)
        if self.encoder is not None:
            model.encoder.choice = self.encoder
        for marked in runs(batches, "batch"):
            read = self.reader.read(marked).corpus
            corpus = model.mask(read.take(np.arange(len(read))))
            # One piece after another: the task has one core.
            labels = Labels.join([*map(model.method.label, corpus.batches(_LABELLED_TURNS))])
            tables = tables_of(model, model.revised(corpus, labels), self.pace)
            for name, table in outputs(tables, self.codes).items():
                yield from tagged(name, _fitted_to(self.schemas[name], table), schema)


def outputs(tables: Tables, codes: str | None) -> dict[str, pl.DataFrame]:
    """Spark's rows have no order, so the turns get numbers."""
    number = pl.int_range(1, pl.len() + 1).over("conversation_id").alias("turn")
    turns = pl.concat(tables.turns.batches())
    blank = pl.Series(dtype=pl.String).clear(tables.count)
    cells = tables.turns.corpus.metadata.get_column(codes, default=blank) if codes else blank
    return {
        "conversations": tables.conversations,
        "assignments": tables.assignments,
        "turns": turns.select("conversation_id", number, pl.exclude("conversation_id")),
        "sums": sums_of(tables, cells),
    }


@lru_cache(1)
def _loaded(settings: str, arrays: bytes) -> Model:
    """Once for all the tasks of a worker."""
    return Model.from_parts(ModelParts(json.loads(settings), safetensors.numpy.load(arrays)))


def _fitted_to(schema: pl.Schema, table: pl.DataFrame) -> pl.DataFrame:
    """A batch can lack a field that the pool has, such as the agents' names, or have one more."""
    return table.match_to_schema(schema, missing_columns="insert", extra_columns="ignore")
