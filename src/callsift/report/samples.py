"""The few conversations that the page shows in full."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from callsift.insight import Tables

SAMPLES_PER_REASON = 2
MAX_TURNS = 30


@dataclass(frozen=True)
class Sample:
    conversation_id: str
    turns: list[tuple[str | None, str, str]]  # speaker, text and reason id
    turns_left_out: int


def choose_samples(tables: Tables, reason_ids: list[str]) -> dict[str, list[Sample]]:
    """Distinct conversations for each reason, preferring those that it leads and that fit whole.

    The draw is a hash of the text, so it ignores row order and does not flatter the result.
    """
    scripts = (
        tables.turns.select("conversation_id", draw=pl.col("text").hash() // 2**24)
        .group_by("conversation_id")
        .agg(pl.col("draw").sum(), length=pl.len())
    )
    chosen = (
        tables.assignments.with_columns(further=~pl.col("conversation_id").is_first_distinct())
        .filter(pl.col("reason_id").is_in(reason_ids))
        .join(scripts, on="conversation_id")
        .sort("further", pl.col("length") > MAX_TURNS, pl.col("draw").hash(), "conversation_id")
        .unique(["reason_id", "draw"], keep="first", maintain_order=True)
        .group_by("reason_id", maintain_order=True)
        .head(SAMPLES_PER_REASON)
    )
    shown = (
        tables.turns.filter(pl.col("conversation_id").is_in(chosen["conversation_id"].to_list()))
        .group_by("conversation_id", maintain_order=True)
        .head(MAX_TURNS)
    )
    turns = defaultdict(list)
    for row in shown.select("conversation_id", "speaker", "text", "reason_id").iter_rows():
        turns[row[0]].append(row[1:])
    samples = defaultdict(list)
    for reason, id_, length in chosen.select("reason_id", "conversation_id", "length").iter_rows():
        samples[reason].append(Sample(id_, turns[id_], length - len(turns[id_])))
    return dict(samples)
