"""The conversations that the page shows in full: samples of each reason, and the spot check."""

from typing import Any

import numpy as np
import polars as pl

from callsift.core.arrays import ranks_in_groups
from callsift.insight import Tables
from callsift.privacy import without_contacts
from callsift.report.about import RunInfo
from callsift.report.document import clipped

SPOT_CHECK = 50
SAMPLES_PER_REASON = 3
_CANDIDATES = 2_000  # of a reason, among which copies are passed over
_SPOT_CHECK_BYTES = 10_000  # of one conversation
_SAMPLE_BYTES = 5_000
_ALL_SAMPLES_BYTES = 700_000
_TURN_BYTES = 24  # its speaker, reason and punctuation


def draw_conversations(tables: Tables, reason_ids: list[str], info: RunInfo) -> dict[str, Any]:
    """Both are drawn by a hash of the text, which ignores row order and flatters nothing."""
    corpus = tables.turns.corpus
    lots = corpus.lots(info.seed + 1)  # not the draw that the model was fitted on
    spot_check = np.argsort(lots, kind="stable")[:SPOT_CHECK].tolist()
    size = corpus.sizes + _TURN_BYTES * np.diff(corpus.offsets)
    deck = pl.DataFrame({"draw": lots, "script": corpus.keys, "bytes": size})
    samples = _samples(tables, deck, reason_ids)
    rows = [*spot_check, *samples["conversation"]]
    room = [_SPOT_CHECK_BYTES] * len(spot_check) + [_SAMPLE_BYTES] * samples.height
    shown = _transcripts(tables, rows, room, info.masked)
    return {
        "spot_check": shown[: len(spot_check)],
        "samples": [
            {"reason_id": reason, **each}
            for reason, each in zip(samples["reason_id"], shown[len(spot_check) :], strict=True)
        ],
    }


def _samples(tables: Tables, deck: pl.DataFrame, reason_ids: list[str]) -> pl.DataFrame:
    """Distinct conversations for each reason, preferring those that it leads and that fit whole."""
    owners, places = tables.parts["conversation"], range(len(reason_ids))
    sizes = tables.parts["reason_id"].replace_strict(reason_ids, places, default=-1).cast(pl.Int16)
    flaws = (
        2 * owners.diff().eq_missing(0).cast(pl.UInt64) + (deck["bytes"] > _SAMPLE_BYTES)[owners]
    )
    order = flaws.to_numpy() << 62 | deck["draw"].to_numpy()[owners] >> 2
    kept = (ranks_in_groups(sizes.to_numpy(), order) < _CANDIDATES) & (sizes >= 0).to_numpy()
    rows = pl.DataFrame({"conversation": owners, "size": sizes, "order": order}).filter(kept)
    return (
        rows.hstack(deck[rows["conversation"]])
        .sort("order", "size")
        .unique(["size", "script"], keep="first", maintain_order=True)
        .with_columns(round=pl.int_range(pl.len()).over("size"))
        .filter(pl.col("round") < SAMPLES_PER_REASON)
        .sort("round", "size")
        .filter(pl.col("bytes").clip(upper_bound=_SAMPLE_BYTES).cum_sum() <= _ALL_SAMPLES_BYTES)
        .with_columns(reason_id=pl.lit(pl.Series(reason_ids)).gather(pl.col("size")))
    )


def _transcripts(
    tables: Tables, rows: list[int], most_bytes: list[int], masked: bool
) -> list[dict[str, Any]]:
    used = (pl.col("text").str.len_bytes() + _TURN_BYTES).cum_sum().over("place")
    turns = (
        tables.turns.take(np.array(rows, np.int64))
        .select("place", "speaker", clipped(pl.col("text"), 1000), "reason_id")
        .with_columns(used=used)
        .rows_by_key("place")
    )
    ids = tables.conversations["conversation_id"].gather(rows).to_list()
    shares = tables.assignments.filter(pl.col("conversation_id").is_in(ids))
    by_id = shares.rows_by_key("conversation_id")
    return [
        {
            "id": (without_contacts(id_) if masked else id_)[:80],
            "shares": by_id[id_],
            "turns": [turn[:-1] for turn in turns[place] if turn[-1] <= most_bytes[place]],
            "length": len(turns[place]),
        }
        for place, id_ in enumerate(ids)
    ]
