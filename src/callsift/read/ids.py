"""Ids that are present and unique, without losing or fusing a conversation."""

import hashlib
from collections import Counter
from dataclasses import replace

import polars as pl

from callsift.core.corpus import Corpus
from callsift.read.table import Table


def fill_missing(table: Table, corpus: Corpus, prefix: str) -> Corpus:
    """A conversation with no id gets its position, from 1."""
    ids = corpus.conversations["id"]
    if not ids.null_count():
        return corpus
    if ids.count():
        table.note(f"conversations with no id, named by their position: {ids.null_count():,}.")
        prefix += "no-id-"
    position = prefix + pl.int_range(1, pl.len() + 1).cast(pl.String)
    filled = corpus.conversations.with_columns(pl.col("id").fill_null(position))
    return replace(corpus, conversations=filled)


def make_unique(corpus: Corpus) -> tuple[Corpus, list[str]]:
    """Adds a digest of the content to every id that is shared, so that order plays no part."""
    ids = corpus.conversations["id"]
    rows = ids.is_duplicated().arg_true()
    if rows.is_empty():
        return corpus, []
    shared = corpus.take(rows.cast(pl.Int64).to_numpy())
    lines = shared.turns.drop("conversation").rows()
    fields = shared.metadata.to_dicts() if shared.metadata.width else [{}] * len(shared)
    seen = Counter(ids.filter(ids.is_unique()))
    renamed = []
    for row, conversation in enumerate(shared.conversations.iter_rows()):
        given = sorted(item for item in fields[row].items() if item[1] is not None)
        content = conversation, given, lines[shared.offsets[row] : shared.offsets[row + 1]]
        digest = hashlib.blake2b(ascii(content).encode(), digest_size=4).hexdigest()
        name = f"{conversation[0]}~{digest}"
        seen[name] += 1
        renamed.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    conversations = corpus.conversations.with_columns(ids.clone().scatter(rows, renamed))
    note = f"Conversations that share an id, kept apart as in {renamed[0]}: {len(rows):,}."
    return replace(corpus, conversations=conversations), [note]
