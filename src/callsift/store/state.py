"""What a result's outputs are made from, kept without loss so that an edit can make them again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, AnyCorpus, Corpus
from callsift.core.result import OTHER, Labels
from callsift.core.shelf import Part, Shelf, ShelvedCorpus, gathered
from callsift.store.folder import Content
from callsift.store.manifest import intact, read_intact, saved_names
from callsift.store.parquet import ROW_GROUP, write_frame
from callsift.store.spreadsheet_csv import read_text_columns
from callsift.text.tokens import positions

_FOLDER, _METHOD, _REVISED = "state/", "method-", "revised-"
_FORMAT_1_COLUMNS = 8  # of conversations.csv, before the metadata


@dataclass(frozen=True)
class Outcome:
    """What the model made of a state. It is kept as working it out again reads every turn."""

    revised: Labels | None  # after the steps, if there are any
    period: pl.DataFrame  # for the next period to be compared with
    ranking: pl.DataFrame  # the reasons' ids, the best to automate first


@dataclass(frozen=True)
class State:
    corpus: AnyCorpus  # masked
    fitted: Labels  # the method's own, before any edit
    method_tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    earlier: pl.DataFrame | None = None  # the period that this one is compared with
    outcome: Outcome | None = None


def state_files(state: State) -> dict[str, Content]:
    """The turns are not among them, as turns.parquet has those."""
    corpus, outcome = state.corpus, state.outcome
    frames = {
        "conversations": corpus.conversations.with_columns(
            confidence=state.fitted.confidence,
            turns=np.diff(corpus.offsets),
            size=corpus.sizes,
            key=corpus.keys,
        ),
        "metadata": corpus.metadata if corpus.metadata.width else None,
        **_label_frames("", state.fitted),
        "earlier": state.earlier,
        **{_METHOD + name: table for name, table in state.method_tables.items()},
    }
    if outcome:
        frames |= {"period": outcome.period, "ranking": outcome.ranking}
    if outcome and outcome.revised:
        frames |= _label_frames(_REVISED, outcome.revised)
        frames[f"{_REVISED}conversations"] = pl.DataFrame(
            {"confidence": outcome.revised.confidence}
        )
    return {
        f"{_FOLDER}{name}.parquet": partial(write_frame, frame)
        for name, frame in frames.items()
        if frame is not None
    }


def has_state(directory: str | os.PathLike[str]) -> bool:
    """False for a model that was copied away from its conversations."""
    return (Path(directory).expanduser() / "turns.parquet").exists()


def load_state(directory: str | os.PathLike[str], *, briefly: bool = False) -> State:
    """One that is used `briefly` may leave its turns in the folder, which must stay meanwhile."""
    folder = Path(directory).expanduser()
    turns = pl.scan_parquet(intact(folder, "turns.parquet"), glob=False)
    frames = {
        Path(name).stem: pl.read_parquet(read_intact(folder, name))
        for name in saved_names(folder)
        if name.startswith(_FOLDER)
    } or _frames_of_format_1(folder, turns)
    corpus = _corpus(
        turns, frames["conversations"], frames.get("metadata", pl.DataFrame()), briefly
    )
    revised = _labels(_REVISED, frames) if f"{_REVISED}turns" in frames else None
    return State(
        corpus,
        _labels("", frames),
        {name.removeprefix(_METHOD): frames[name] for name in frames if name.startswith(_METHOD)},
        frames.get("earlier"),
        Outcome(revised, frames["period"], frames["ranking"]) if "period" in frames else None,
    )


def _label_frames(prefix: str, labels: Labels) -> dict[str, pl.DataFrame]:
    turns = pl.DataFrame({"reason": labels.turn_reasons})
    return {f"{prefix}shares": labels.shares, f"{prefix}turns": turns}


def _labels(prefix: str, frames: Mapping[str, pl.DataFrame]) -> Labels:
    turns, shares, listed = (frames[prefix + name] for name in ("turns", "shares", "conversations"))
    return Labels(turns["reason"].to_numpy(), shares, listed["confidence"].to_numpy())


def _corpus(
    turns: pl.LazyFrame, listed: pl.DataFrame, metadata: pl.DataFrame, briefly: bool
) -> AnyCorpus:
    """The file has the turns in the order of their conversations."""
    conversations, is_counted = listed.select(CONVERSATION_SCHEMA.names()), "key" in listed.columns
    lengths = listed["turns"].to_numpy() if is_counted else _lengths(turns, listed["id"])
    starts = np.cumsum(lengths) - lengths
    cuts = np.flatnonzero(np.diff(starts // (2 * ROW_GROUP))) + 1
    runs = [
        (slice(first, end), partial(_turns, turns, int(starts[first]), lengths[first:end]))
        for first, end in pairwise([0, *cuts.tolist(), len(lengths)])
    ]
    if not (is_counted and len(cuts)):
        return gathered(
            Corpus(conversations[rows], read(), metadata[rows] if metadata.width else metadata)
            for rows, read in runs
        )
    shelf, (sizes, keys) = Shelf(), (listed[name].to_numpy() for name in ("size", "key"))
    parts = [
        Part(read if briefly else shelf.put(read()), lengths[rows], sizes[rows], keys[rows])
        for rows, read in runs
    ]
    return ShelvedCorpus(conversations, parts, metadata)


def _turns(turns: pl.LazyFrame, first: int, lengths: Ints) -> pl.DataFrame:
    owners = np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
    own = turns.slice(first, len(owners)).select(TURN_SCHEMA.names()[1:]).collect()
    return own.select(pl.Series("conversation", owners), pl.all()).cast(TURN_SCHEMA)


def _lengths(turns: pl.LazyFrame, ids: pl.Series) -> Ints:
    """Formats 1 and 2 do not list them."""
    runs = turns.select(pl.col("conversation_id").rle()).collect(engine="streaming").to_series()
    lengths = np.zeros(len(ids), np.int64)
    lengths[positions(runs.struct["value"], ids)] = runs.struct["len"]
    return lengths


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
