"""What every method returns, so that naming, reports and saving are written once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

OTHER = -1
OTHER_ID = "other"


@dataclass(frozen=True)
class Labels:
    """The reasons of a corpus, as positions in the model's list of reasons, or `OTHER`.

    `shares` has the columns `conversation`, `reason` and `share`, sorted by conversation and then
    largest share first. Every conversation has a row, and its shares add up to 1. `OTHER` is
    never listed beside a reason.
    """

    turn_reasons: NDArray[np.int32]
    shares: pl.DataFrame
    confidence: NDArray[np.float64]  # for each conversation, from 0 to 1


@dataclass(frozen=True)
class Reason:
    """One service that customers come for. Its ids last for life."""

    id: str
    name: str
    theme_id: str
    theme: str
    key_utterances: tuple[str, ...]
