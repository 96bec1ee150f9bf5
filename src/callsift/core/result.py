"""What every method returns, so that naming, reports and saving are written once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Ints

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

    @classmethod
    def from_turns(
        cls,
        conversations: Ints,
        turn_reasons: NDArray[np.int32],
        weights: NDArray[np.float64],
        confidence: NDArray[np.float64],
    ) -> Labels:
        """Shares go by the turns' weights. A conversation without turns is `OTHER`."""
        silent = np.flatnonzero(np.bincount(conversations, minlength=len(confidence)) == 0)
        conversations = np.append(conversations, silent)
        reasons = np.append(turn_reasons, np.full(len(silent), OTHER))
        weights = np.append(weights, np.ones(len(silent)))
        keys = (conversations << 32) + reasons + 1
        _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
        totals = np.bincount(conversations, weights)[conversations[firsts]]
        shares = pl.DataFrame(
            {
                "conversation": conversations[firsts].astype(np.uint32),
                "reason": reasons[firsts].astype(np.int32),
                "share": np.bincount(rows, weights) / totals,
            }
        )
        ordered = shares.sort("conversation", -pl.col("share"), "reason")
        return cls(turn_reasons, ordered, confidence)

    @classmethod
    def join(cls, batches: Sequence[Labels]) -> Labels:
        """The labels of consecutive batches, as those of one corpus."""
        starts = np.cumsum([0, *(len(batch.confidence) for batch in batches[:-1])]).tolist()
        return cls(
            np.concatenate([batch.turn_reasons for batch in batches]),
            pl.concat(
                batch.shares.with_columns(pl.col("conversation") + start)
                for batch, start in zip(batches, starts, strict=True)
            ),
            np.concatenate([batch.confidence for batch in batches]),
        )


@dataclass(frozen=True)
class Reason:
    """One service that customers come for. Its ids last for life."""

    id: str
    name: str
    theme_id: str
    theme: str
    key_utterances: tuple[str, ...]
    status: Literal["emerging", "added"] | None = None  # how it came, if not from the fit

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Reason:
        return replace(cls(**saved), key_utterances=tuple(saved["key_utterances"]))
