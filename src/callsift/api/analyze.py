"""`analyze` and `demo`."""

from dataclasses import replace
from importlib import resources
from typing import Any

from callsift.analysis import Analysis
from callsift.api.results import earlier_model, refuse_spark
from callsift.core.progress import Progress, quiet
from callsift.encode import check_device
from callsift.options.analysis import (
    ANALYZE,
    EncoderOptions,
    ReasonOptions,
    RunOptions,
    StartOptions,
)
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.options.group import refuse_unknown
from callsift.options.reading import ReadOptions
from callsift.options.topics import TopicOptions
from callsift.pipeline.fitting import Settings, fit
from callsift.read import read


def analyze(inputs: Any, *, progress: Progress = quiet, **options: Any) -> Analysis:
    """Finds, names and counts the reasons that customers come for.

    `inputs` is a path, a list of paths, a pandas or Polars frame, or a list of dicts. Each flag of
    `callsift analyze` is a keyword, such as `reasons=20` or `cost_per_hour=32`. `progress` is
    called with the name of each stage. A mistake raises `CallsiftError`.
    """
    refuse_spark(inputs, "analyze")
    settings, how_to_read = settings_of(options, progress), ReadOptions.among(options)
    progress("Reading")
    return fit(read(inputs, how_to_read, progress), settings, progress)


def demo(*, progress: Progress = quiet, **options: Any) -> Analysis:
    """Analyses the bundled sample: 300 model-written chats with a broadband and mobile provider."""
    with resources.as_file(resources.files("callsift") / "demo_chats.jsonl") as path:
        reading = replace(read(path), source="model-written sample chats")
    return fit(reading, settings_of(options, progress), progress)


def settings_of(options: dict[str, Any], progress: Progress) -> Settings:
    refuse_unknown("analyze", options, *ANALYZE)
    start, encoding = StartOptions.among(options), EncoderOptions.among(options)
    check_device(encoding.device)
    finding, topics = ReasonOptions.among(options), TopicOptions.among(options)
    if finding.method == "context":
        topics.refuse_changes("--method elda or word-lda")
    previous = None if start.previous is None else earlier_model(start.previous, encoding, progress)
    return Settings(
        finding,
        RunOptions.among(options),
        encoding.encoder,
        topics,
        CostOptions.among(options),
        AutomationOptions.among(options),
        start.start_from,
        previous,
        encoding.device,
    )
