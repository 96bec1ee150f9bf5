"""What a result's outputs are made from, kept without loss so that an edit can make them again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from callsift.core.corpus import AnyCorpus
from callsift.core.result import Labels
from callsift.store import format_1
from callsift.store.corpus import saved_corpus
from callsift.store.folder import Content
from callsift.store.manifest import intact, read_intact, saved_names
from callsift.store.parquet import write_frame

_FOLDER, _METHOD, _REVISED = "state/", "method-", "revised-"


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
    } or format_1.state_frames(folder, turns)
    corpus = saved_corpus(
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
