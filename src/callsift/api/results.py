"""`load`, `load_model`, `edit` and `assign`: what is done with a result that exists."""

import os
from dataclasses import asdict, replace
from typing import Any

from callsift.analysis import Analysis
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.encode import check_device, encoder_name
from callsift.insight.rates import check_rates, updated_costing
from callsift.model import Model
from callsift.options.analysis import ASSIGN, EncoderOptions
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.options.group import refuse_unknown
from callsift.options.reading import ReadOptions
from callsift.pipeline import assigning, editing
from callsift.read import read
from callsift.store import State, has_state, load_model_parts, load_state

Result = Analysis | str | os.PathLike[str]


def load(
    directory: str | os.PathLike[str], *, encoder: Any = None, device: str = "auto"
) -> Analysis:
    """Opens a result folder. `encoder` is needed where the analysis had a folder or an object."""
    return Analysis(load_model(directory, encoder=encoder, device=device), load_state(directory))


def load_model(
    result: Result | Model, *, encoder: Any = None, device: str = "auto", progress: Progress = quiet
) -> Model:
    """The model of a result, or a `model` folder copied out of one. Its `label` is quick."""
    check_device(EncoderOptions(device=device).device)
    source = result.model if isinstance(result, Analysis) else result
    if not isinstance(source, Model):
        model = Model.from_parts(load_model_parts(source), encoder, progress)
    elif encoder is None and device == "auto":
        return source
    else:
        model = Model.from_parts(source.to_parts(), encoder, progress)
        if encoder is None:
            model.encoder.choice = source.encoder.choice
    model.encoder.device = device
    return model


def earlier_model(result: Result, encoding: EncoderOptions, progress: Progress) -> Model:
    """For `--previous`. The new run's encoder serves it too if it has the name that was saved."""
    model = load_model(result, device=encoding.device, progress=progress)
    if encoding.encoder is None or model.options["encoder"] != encoder_name(encoding.encoder):
        return model
    if isinstance(result, Analysis | Model):  # Its own model must stay as it is.
        return load_model(result, progress=progress, **vars(encoding))
    model.encoder.choice, model.encoder.is_saved_name = encoding.encoder, False
    return model


def edit(
    result: Result,
    edits: Any = None,
    *,
    undo: bool = False,
    encoder: Any = None,
    device: str = "auto",
    progress: Progress = quiet,
) -> Analysis:
    """Applies an edits file or a list of dicts, or undoes the last such, with no new fit.

    A folder is rewritten. An analysis is left as it is.
    """
    if undo == (edits is not None):
        raise CallsiftError("Name an edits file, or use --undo, and not both.")
    model = load_model(result, encoder=encoder, device=device, progress=progress)
    edited = (
        editing.undo(model, state_of(result), progress)
        if undo
        else editing.edit(model, state_of(result), edits, progress)
    )
    if not isinstance(result, Analysis):
        progress("Writing the result")
        edited.save(result, shared=True)
    return edited


def assign(
    result: Result | Model,
    inputs: Any,
    *,
    encoder: Any = None,
    device: str = "auto",
    progress: Progress = quiet,
    **options: Any,
) -> Analysis:
    """Labels new conversations with a result's model and edits, and compares the two periods.

    It takes the options of `analyze` for reading, and those for cost and automation, which default
    to the result's.
    """
    refuse_spark(inputs, "assign")
    model, earlier = model_and_earlier(result, encoder, progress, options, device)
    progress("Reading")
    reading = read(inputs, ReadOptions.among(options), progress)
    check_rates(reading.corpus, model.costing, CostOptions.among(options))
    return assigning.assign(model, earlier, reading, progress)


def model_and_earlier(
    result: Result | Model,
    encoder: Any,
    progress: Progress,
    options: dict[str, Any],
    device: str = "auto",
) -> tuple[Model, assigning.Earlier | None]:
    """For `assign`: the model at this period's rates, and the period that it came with."""
    refuse_unknown("assign", options, *ASSIGN)
    model = load_model(result, encoder=encoder, device=device, progress=progress)
    costing, earlier = updated_costing(model.costing, options), None
    automation = AutomationOptions.among(asdict(model.automation) | options)
    if isinstance(result, Analysis) or (not isinstance(result, Model) and has_state(result)):
        earlier = assigning.Earlier.of(model, state_of(result, briefly=True), costing)
    return replace(model, costing=costing, automation=automation), earlier


def refuse_spark(inputs: Any, function: str) -> None:
    if type(inputs).__module__.startswith("pyspark."):
        raise CallsiftError(
            f"This is a Spark DataFrame. Use `callsift.spark.{function}`: see docs/spark.md."
        )


def state_of(result: Result, briefly: bool = False) -> State:
    return result.state if isinstance(result, Analysis) else load_state(result, briefly=briefly)
