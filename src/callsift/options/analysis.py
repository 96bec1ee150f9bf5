"""The options of the main job."""

from dataclasses import dataclass
from typing import Any

from callsift.core import defaults
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.options.group import Group, option
from callsift.options.reading import ReadOptions
from callsift.options.topics import TopicOptions


def device_option() -> Any:
    text = "where the encoder runs; auto takes an NVIDIA GPU if one works"
    return option("auto", text, choices=("auto", "cpu", "cuda"))


@dataclass(frozen=True)
class EncoderOptions(Group):
    TITLE = "the encoder"

    encoder: Any = option(
        None,
        "a Hugging Face model or a model's folder (add :float for full precision), or `words`; "
        "default: chosen by the language",
        metavar="NAME_OR_DIR",
    )
    device: str = device_option()


@dataclass(frozen=True)
class SavedEncoderOptions(Group):
    TITLE = "the encoder"

    encoder: Any = option(None, "where it is now, if the analysis had a folder", metavar="DIR")
    device: str = device_option()


@dataclass(frozen=True)
class StartOptions(Group):
    TITLE = "starting from what you have"

    start_from: Any = option(
        None,
        "a column of wrap-up codes, or a file of names with examples",
        metavar="COLUMN_OR_FILE",
    )
    previous: Any = option(None, "a result whose ids, names and edits are kept", metavar="DIR")


@dataclass(frozen=True)
class RunOptions(Group):
    TITLE = "the run"

    seed: int = option(0, "draws samples and starts", kind=int, metavar="N", limits=(0, 2**32 - 1))
    mask: bool = option(True, "keep personal details in the result", flag="--no-mask")


@dataclass(frozen=True)
class ReasonOptions(Group):
    TITLE = "finding reasons"

    method: str = option(
        "context", "how reasons are found", choices=("context", "elda", "word-lda")
    )
    reasons: int | None = option(
        None,
        "how many reasons; default: chosen from the data",
        kind=int,
        metavar="N",
        limits=(1, defaults.MOST_REASONS),
    )


ANALYZE = (
    ReasonOptions,
    StartOptions,
    EncoderOptions,
    RunOptions,
    CostOptions,
    AutomationOptions,
    ReadOptions,
    TopicOptions,
)
ASSIGN = (CostOptions, AutomationOptions, ReadOptions)
