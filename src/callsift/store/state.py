"""What a result's outputs are made from, kept without loss so that an edit can make them again."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, AnyCorpus, Corpus
from callsift.core.result import OTHER, Labels
from callsift.core.shelf import gathered
from callsift.store.folder import Content
from callsift.store.manifest import intact, read_intact, saved_names
from callsift.store.parquet import ROW_GROUP, write_frame
from callsift.store.spreadsheet_csv import read_text_columns
from callsift.text.tokens import positions

_FOLDER, _METHOD = "state/", "method-"
_FORMAT_1_COLUMNS = 8  # of conversations.csv, before the metadata


@dataclass(frozen=True)
class State:
    corpus: AnyCorpus  # masked
    fitted: Labels  # the method's own, before any edit
    method_tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    earlier: pl.DataFrame | None = None  # the period that this one is compared with


def state_files(state: State) -> dict[str, Content]:
    """The turns are not among them, as turns.parquet has those."""
    frames = {
        "conversations": state.corpus.conversations.with_columns(
            confidence=state.fitted.confidence
        ),
        "metadata": state.corpus.metadata if state.corpus.metadata.width else None,
        "shares": state.fitted.shares,
        "turns": pl.DataFrame({"reason": state.fitted.turn_reasons}),
        "earlier": state.earlier,
        **{_METHOD + name: table for name, table in state.method_tables.items()},
    }
    return {
        f"{_FOLDER}{name}.parquet": partial(write_frame, frame)
        for name, frame in frames.items()
        if frame is not None
    }


def has_state(directory: str | os.PathLike[str]) -> bool:
    """False for a model that was copied away from its conversations."""
    return (Path(directory).expanduser() / "turns.parquet").exists()


def load_state(directory: str | os.PathLike[str]) -> State:
    folder = Path(directory).expanduser()
    turns = pl.scan_parquet(intact(folder, "turns.parquet"), glob=False)
    frames = {
        Path(name).stem: pl.read_parquet(read_intact(folder, name))
        for name in saved_names(folder)
        if name.startswith(_FOLDER)
    } or _frames_of_format_1(folder, turns)
    conversations = frames["conversations"]
    described = conversations.select(CONVERSATION_SCHEMA.names())
    corpus = gathered(_batches(turns, described, frames.get("metadata", pl.DataFrame())))
    turn_reasons, confidence = frames["turns"]["reason"], conversations["confidence"]
    return State(
        corpus,
        Labels(turn_reasons.to_numpy(), frames["shares"], confidence.to_numpy()),
        {name.removeprefix(_METHOD): frames[name] for name in frames if name.startswith(_METHOD)},
        frames.get("earlier"),
    )


def _batches(
    turns: pl.LazyFrame, conversations: pl.DataFrame, metadata: pl.DataFrame
) -> Iterator[Corpus]:
    """The file has the turns in the order of their conversations."""
    runs = turns.select(pl.col("conversation_id").rle()).collect(engine="streaming").to_series()
    lengths = np.zeros(conversations.height, np.int64)
    lengths[positions(runs.struct["value"], conversations["id"])] = runs.struct["len"]
    starts = np.cumsum(lengths) - lengths
    cuts = np.flatnonzero(np.diff(starts // (2 * ROW_GROUP))) + 1
    for first, end in pairwise([0, *cuts.tolist(), len(lengths)]):
        owners = np.repeat(np.arange(end - first, dtype=np.uint32), lengths[first:end])
        own = turns.slice(int(starts[first]), len(owners)).select(TURN_SCHEMA.names()[1:]).collect()
        yield Corpus(
            conversations[first:end],
            own.select(pl.Series("conversation", owners), pl.all()).cast(TURN_SCHEMA),
            metadata[first:end] if metadata.width else metadata,
        )


def _frames_of_format_1(folder: Path, turns: pl.LazyFrame) -> dict[str, pl.DataFrame]:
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
        "metadata": pl.DataFrame(listed.get_columns()[_FORMAT_1_COLUMNS:]),
        "shares": assigned.select(
            conversation=owners, reason=reason, share=pl.col("share").cast(pl.Float64)
        ),
        "turns": turns.select(reason=reason).collect(),
    }
