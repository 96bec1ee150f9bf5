"""Ids that are present and unique, without losing or fusing a conversation."""

import hashlib
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from callsift.core.shelf import ShelvedCorpus
from callsift.read.table import Source

_LONGEST_LIKELY = 100  # rows of one conversation
_BATCH_TURNS = 200_000


def fill_missing(
    table: Source, conversations: pl.DataFrame, is_one_of_several: bool
) -> pl.DataFrame:
    """Takes the column `file` off the conversations.

    One with no id gets its file's name if it is all that the file holds, and else its position.
    """
    own, file = pl.col("id"), pl.col("file")
    if not conversations["id"].has_nulls():
        return conversations.drop("file")
    stands_out = own.is_null() & (own.count() > 0).over(file)
    if missing := conversations.select(stands_out.sum()).item():
        table.note(f"conversations with no id, named by their position: {missing:,}.")
    position = pl.concat_str(
        file + ":" if is_one_of_several else pl.lit(""),
        pl.when(stands_out).then(pl.lit("no-id-")).otherwise(pl.lit("")),
        pl.int_range(1, pl.len() + 1).over(file),
    )
    is_whole_file = (pl.len().over(file) == 1) & pl.lit(
        is_one_of_several or table.format not in (None, "canonical")
    )
    name = pl.when(is_whole_file).then(file).otherwise(position)
    return conversations.with_columns(own.fill_null(name)).drop("file")


def refuse_rounded(table: Source, cells: pl.Series) -> None:
    ids = cells.unique(maintain_order=True).cast(pl.String)

    def rows_of(some: pl.Series) -> pl.Series:
        return cells.is_in(some.cast(cells.dtype).implode())

    rounded = ids.filter(ids.str.contains(r"^\d[.,]\d+[eE]\+\d\d$"))
    long = ids.filter(ids.str.contains(r"^[0-9]{17,20}$"))
    # One or two can end in zeros by chance. Consecutive ids round to as few, but with many rows.
    is_suspect = len(long) and all(map(_has_fifteen_digits, long.head(50)))
    if is_suspect and (len(long) > 2 or rows_of(long).sum() > _LONGEST_LIKELY * len(long)):
        rounded = long
    if len(rounded):
        raise table.error(
            rows_of(rounded),
            f"the id {rounded[0]} has been rounded, so different conversations may "
            f"share it. Export the file again with {ids.name!r} as text.",
        )


def _has_fifteen_digits(number: str) -> bool:
    """All that Excel keeps. It shows zeros for the rest, and stores the nearest float."""
    return not number[15:].strip("0") or int(number) == float(f"{int(number):.15g}")


def make_unique(corpus: ShelvedCorpus) -> tuple[ShelvedCorpus, list[str]]:
    """Adds a digest of the content to every id that is shared, so that order plays no part."""
    ids = corpus.conversations["id"]
    is_shared = ids.is_duplicated()
    if not is_shared.any():
        return corpus, []
    seen, renamed, at = Counter(ids.filter(ids.str.contains("~") & ~is_shared)), [], 0
    for batch in corpus.batches(_BATCH_TURNS):
        shared = batch.take(np.flatnonzero(is_shared[at : (at := at + len(batch))]))
        lines = shared.turns.drop("conversation").rows()
        fields = shared.metadata.to_dicts() if shared.metadata.width else [{}] * len(shared)
        for row, conversation in enumerate(shared.conversations.iter_rows()):
            given = sorted(item for item in fields[row].items() if item[1] is not None)
            content = conversation, given, lines[shared.offsets[row] : shared.offsets[row + 1]]
            digest = hashlib.blake2b(ascii(content).encode(), digest_size=4).hexdigest()
            name = f"{conversation[0]}~{digest}"
            seen[name] += 1
            renamed.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    ids = ids.clone().scatter(is_shared.arg_true(), renamed)
    note = f"Conversations that share an id, kept apart as in {renamed[0]}: {len(renamed):,}."
    return replace(corpus, conversations=corpus.conversations.with_columns(ids)), [note]
