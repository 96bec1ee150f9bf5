"""`analyze` and `assign`."""

from typing import Any

from pyspark.sql import DataFrame

from callsift.analysis import Analysis
from callsift.api.analyze import settings_of
from callsift.api.results import Result, model_and_earlier
from callsift.core.progress import Progress, quiet
from callsift.insight.rates import check_rates
from callsift.model import Model
from callsift.options.costing import CostOptions
from callsift.pipeline import assigning
from callsift.pipeline.fitting import fit
from callsift.read import ReadOptions
from callsift.spark.pool import Pool, draw
from callsift.spark.result import SparkAnalysis
from callsift.spark.spread import label_all


def analyze(frame: DataFrame, *, progress: Progress = quiet, **options: Any) -> SparkAnalysis:
    """As `callsift.analyze`, for a DataFrame with a row for each turn or each conversation."""
    settings = settings_of(options, progress)
    progress("Drawing a sample")
    pool = draw(frame, ReadOptions.among(options), settings.costing, settings.run.seed)
    return _spread(pool, fit(pool.reading, settings, _of_sample(progress)), progress)


def assign(
    result: SparkAnalysis | Result | Model,
    frame: DataFrame,
    *,
    encoder: Any = None,
    device: str = "auto",
    progress: Progress = quiet,
    **options: Any,
) -> SparkAnalysis:
    """As `callsift.assign`. Given only a model, it looks for no emerging reasons."""
    given = result.sample if isinstance(result, SparkAnalysis) else result
    model, earlier = model_and_earlier(given, encoder, progress, options, device)
    progress("Drawing a sample")
    pool = draw(frame, ReadOptions.among(options), model.costing, model.options["seed"])
    check_rates(pool.reading.corpus, model.costing, CostOptions.among(options))
    sample = assigning.assign(model, earlier, pool.reading, _of_sample(progress))
    return _spread(pool, sample, progress)


def _spread(pool: Pool, sample: Analysis, progress: Progress) -> SparkAnalysis:
    progress("Labelling every conversation")
    labelled = label_all(pool, sample)
    progress("Working out the figures")
    return SparkAnalysis(sample, labelled, pool.is_all)


def _of_sample(progress: Progress) -> Progress:
    return lambda stage: progress(f"In the sample: {stage}")
