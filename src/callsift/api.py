"""The public functions. Each command is a thin shell over the one of its name."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

from callsift.analysis import Analysis
from callsift.core import defaults
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.encode import open_encoder
from callsift.pipeline import Settings, run
from callsift.read import ColumnNames, read, read_truth
from callsift.reasons import METHODS
from callsift.store import load_tables

if TYPE_CHECKING:
    from callsift.scores import Scores


def analyze(
    inputs: Any,
    *,
    method: str = defaults.METHOD,
    reasons: int | None = None,
    seed: int = 0,
    encoder: str | os.PathLike[str] = defaults.ENCODER,
    mask: bool = True,
    id_column: str | None = None,
    speaker_column: str | None = None,
    text_column: str | None = None,
    time_column: str | None = None,
    duration_column: str | None = None,
    customers: Sequence[str] = (),
    agents: Sequence[str] = (),
    date_order: Literal["day-first", "month-first"] | None = None,
    decimal_mark: Literal["point", "comma"] | None = None,
    duration_unit: Literal["milliseconds", "seconds", "minutes", "hours"] | None = None,
    progress: Progress = quiet,
) -> Analysis:
    """Finds, names and counts the reasons that customers come for.

    `inputs` is a path, a list of paths, a pandas or Polars frame, or a list of dicts. `reasons`
    fixes the number of reasons. `encoder` is a Hugging Face model, a model's folder, or "words".
    The options from `id_column` to `duration_unit` override what is worked out from the export.
    `progress` is called with the name of each stage. A mistake raises `CallsiftError`.
    """
    if method not in METHODS:
        raise CallsiftError(f"--method cannot be {method!r}. Use {' or '.join(METHODS)}.")
    if reasons is not None:
        reasons = _whole_number("--reasons", reasons, 1, defaults.MOST_REASONS)
    seed = _whole_number("--seed", seed, 0, 2**32 - 1)
    settings = Settings(method, reasons, seed, os.fspath(encoder), mask)
    columns = ColumnNames(
        id=id_column,
        speaker=speaker_column,
        text=text_column,
        time=time_column,
        duration=duration_column,
        customers=customers,
        agents=agents,
        date_order=date_order,
        decimal_mark=decimal_mark,
        duration_unit=duration_unit,
    )
    progress("Reading")
    reading = read(inputs, columns=columns)
    return run(reading, settings, open_encoder(settings.encoder, progress), progress)


def demo(
    *, encoder: str | os.PathLike[str] = defaults.ENCODER, progress: Progress = quiet
) -> Analysis:
    """Analyses the bundled sample: 300 model-written chats with a broadband and mobile provider."""
    with resources.as_file(resources.files("callsift") / "demo_chats.jsonl") as path:
        analysis = analyze(path, encoder=encoder, progress=progress)
    analysis.info = replace(analysis.info, source="model-written sample chats")
    return analysis


def evaluate(result: Analysis | str | os.PathLike[str], truth: Any) -> Scores:
    """Scores an analysis, or a result folder, against known labels.

    `truth` is a file of conversations with `labels`, or a table or frame of id and label.
    """
    from callsift.scores import score

    if isinstance(result, Analysis):
        return score(result.assignments, result.reasons, read_truth(truth))
    return score(*load_tables(result), read_truth(truth))


def _whole_number(flag: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise CallsiftError(f"{flag} cannot be {value!r}. Use a whole number, {least} to {most:,}.")
    return int(value)
