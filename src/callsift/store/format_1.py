"""A result of format 1 has no `state/`, so that is made from its tables."""

from pathlib import Path

import numpy as np
import polars as pl

from callsift.core.result import OTHER
from callsift.store.manifest import read_intact
from callsift.store.spreadsheet_csv import read_text_columns
from callsift.text.tokens import positions

_OWN_COLUMNS = 8  # of conversations.csv, before the metadata


def state_frames(folder: Path, turns: pl.LazyFrame) -> dict[str, pl.DataFrame]:
    """Format 1 had no edits, so its tables hold the method's own labels, with r1 in first place."""
    listed, assigned = (
        read_text_columns(read_intact(folder, f"{name}.csv"))
        for name in ("conversations", "assignments")
    )
    reason = (pl.col("reason_id").str.slice(1).cast(pl.Int32, strict=False) - 1).fill_null(OTHER)
    owners = positions(assigned["conversation_id"], listed["conversation_id"]).astype(np.uint32)
    return {
        "conversations": listed.select(
            id="conversation_id",
            date=pl.col("date").str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="us"),
            handle_seconds=pl.col("handle_minutes").cast(pl.Float64) * 60,
            confidence=pl.col("confidence").cast(pl.Float64),
        ),
        "metadata": pl.DataFrame(listed.get_columns()[_OWN_COLUMNS:]),
        "shares": assigned.select(
            conversation=owners, reason=reason, share=pl.col("share").cast(pl.Float64)
        ),
        "turns": turns.select(reason=reason).collect(),
    }
