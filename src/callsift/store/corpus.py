"""The conversations of a result folder, read back from turns.parquet."""

from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, AnyCorpus, Corpus
from callsift.core.shelf import Part, Shelf, ShelvedCorpus, gathered
from callsift.store.parquet import ROW_GROUP
from callsift.text.tokens import positions


def saved_corpus(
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
            Corpus.of_rows(conversations, metadata, rows, read()) for rows, read in runs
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
