"""The sentences that `concepts` and `classify` work on, from files, lists and analyses."""

import hashlib
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from callsift.analysis import Analysis
from callsift.core.errors import CallsiftError
from callsift.describe.requests import customer_turns, requests
from callsift.options.concepts import SentenceOptions
from callsift.read.sentences import name_of, read_sentences
from callsift.store import has_state
from callsift.store.manifest import intact

_SAMPLE_TURNS = 200_000
_MOST_SENTENCES, _MOST_BYTES = 2_000_000, 2**30


class Gathered(NamedTuple):
    texts: pl.Series
    name: str
    notes: list[str]


def gather(sources: list[Any], options: SentenceOptions, may_sample: bool) -> Gathered:
    """With `may_sample`, a large analysis gives the requests of some of its conversations."""
    texts, names, notes = zip(*(_of(it, options, may_sample) for it in sources), strict=True)
    name = names[0] + (f" and {len(names) - 1} more" if names[1:] else "")
    if sum(map(len, texts)) > _MOST_SENTENCES:
        raise _too_much(name, f"{_MOST_SENTENCES:,} sentences")
    return Gathered(pl.concat(texts), name, [note for own in notes for note in own])


def _of(source: Any, options: SentenceOptions, may_sample: bool) -> Gathered:
    name = "the analysis" if isinstance(source, Analysis) else name_of(source)
    batches: Iterable[pl.DataFrame]
    if isinstance(source, Analysis):
        batches = source.turn_batches()
    elif isinstance(source, Path) and has_state(source):
        saved = pl.scan_parquet(intact(source, "turns.parquet"), glob=False)
        batches = chain([saved.clear().collect()], saved.collect_batches())  # it may have no rows
    elif options.reason is not None:
        raise CallsiftError(f"--reason needs a folder that `analyze` wrote, and {name} is not one.")
    elif isinstance(source, Path) and source.is_file() and source.stat().st_size > _MOST_BYTES:
        raise _too_much(name, f"{_MOST_BYTES >> 30} GiB")
    else:
        return Gathered(read_sentences(source, options.text_column), name, [])
    batches = map(customer_turns, batches)
    if options.reason is not None:
        batches = (batch.filter(reason_id=options.reason) for batch in batches)
    turns, total = _sample(batches, _SAMPLE_TURNS if may_sample else _MOST_SENTENCES)
    if options.reason is not None:
        if not total:
            raise CallsiftError(
                f"In {name}, no customer speaks of a reason {options.reason!r}. "
                "Take an id from its reasons.csv."
            )
        name = f"{options.reason} of {name}"
    notes = []
    if turns.height < total:
        if not may_sample:
            raise _too_much(name, f"{_MOST_SENTENCES:,} customers' turns")
        notes.append(
            f"The sentences come from a sample: {turns.height:,} of {total:,} customers' turns."
        )
    return Gathered(requests(turns)["text"], f"the requests in {name}", notes)


def _sample(batches: Iterable[pl.DataFrame], most: int) -> tuple[pl.DataFrame, int]:
    """Up to `most` turns, of whole conversations drawn by their ids, and how many there were."""
    kept, total, bar = pl.DataFrame(), 0, 2**56
    for batch in batches:
        total += batch.height
        runs = batch["conversation_id"].rle().struct.unnest()
        lots = np.repeat(np.fromiter(map(_lot, runs["value"]), np.int64), runs["len"].to_numpy())
        kept = pl.concat([kept, batch.with_columns(lot=lots)], how="diagonal", rechunk=True)
        if kept.height > most:
            bar = min(bar, kept["lot"].sort()[most])
        kept = kept.filter(pl.col("lot") < bar)
    return kept.drop("lot"), total


def _lot(conversation_id: str) -> int:
    return int.from_bytes(hashlib.blake2b(conversation_id.encode(), digest_size=7).digest())


def _too_much(name: str, limit: str) -> CallsiftError:
    return CallsiftError(
        f"There is more in {name} than the limit of {limit}. Give a part at a time. For an export "
        "of conversations, run `callsift analyze` and give its folder to `concepts`."
    )
