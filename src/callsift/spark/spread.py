"""Sending the work to the executors, and adding up what they found."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from callsift.analysis import Analysis, codes_column, tables_of
from callsift.core.errors import CallsiftError
from callsift.insight.handle_time import pace_of
from callsift.privacy.pseudonyms import key_text
from callsift.spark.arrow import shared_schema, untagged
from callsift.spark.batch import Job, outputs
from callsift.spark.pool import Pool
from callsift.spark.sums import KEYS
from callsift.store.model import array_bytes


@dataclass(frozen=True)
class Labelled:
    kept: DataFrame  # what Spark has cached, of which `frames` are views
    frames: dict[str, DataFrame]
    sums: pl.DataFrame


def label_all(pool: Pool, sample: Analysis) -> Labelled:
    job = _job(pool, sample)
    shared, schema = shared_schema(job.schemas)
    sent = _sent(pool.rows.frame.sparkSession, job)

    def task(batches: Iterable[Any]) -> Iterator[Any]:
        os.environ.setdefault("POLARS_MAX_THREADS", "1")  # before the job imports it
        return sent().run(batches, schema)

    kept = pool.rows.batched().mapInArrow(task, shared).persist()
    frames = {name: untagged(kept, name, own) for name, own in job.schemas.items()}
    sums = frames.pop("sums")
    amounts = (sql.sum(name).alias(name) for name in sums.columns if name not in KEYS)
    try:
        return Labelled(kept, frames, pl.DataFrame(sums.groupBy(*KEYS).agg(*amounts).toArrow()))
    except PySparkException as error:
        kept.unpersist()
        if refusal := re.search(r"(?m)^\s*callsift\.[\w.]+Error: (.*)", str(error)):
            raise CallsiftError(refusal[1]) from error
        raise


def _job(pool: Pool, sample: Analysis) -> Job:
    model, state = sample.model, sample.state
    parts, codes = model.to_parts(), codes_column(model, state.corpus.metadata)
    first = state.corpus.take(np.arange(1))
    example = outputs(tables_of(model, model.revised(first, model.fitted_labels(first))), codes)
    return Job(
        pool.reader,
        json.dumps(parts.settings),
        array_bytes(parts.arrays),
        model.encoder.choice if model.options["method"] == "elda" else None,
        key_text(),
        pace_of(state.corpus, model.costing),
        codes,
        {name: table.schema for name, table in example.items()},
    )


def _sent(session: SparkSession, job: Job) -> Callable[[], Job]:
    """Spark Connect has no broadcast variables, so there the job travels with the function."""
    if not hasattr(session, "sparkContext"):
        return lambda: job
    broadcast = session.sparkContext.broadcast(job)
    return lambda: broadcast.value
