"""Turning what reading guessed of the pool into options, so that no batch guesses otherwise."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from callsift.core.corpus import AnyCorpus
from callsift.core.errors import CallsiftError
from callsift.read import Reading, ReadOptions, read

_COLUMNS = {it: f"{it}_column" for it in ("id", "text", "speaker", "name", "time", "order", "date")}
_GUESSES = ("date_order", "decimal_mark", "duration_unit", "time_unit", "short_times")
_TABLES = ("turn-rows", "transcript-cells")


def settled(pool: Reading, few: pl.DataFrame, ids: pl.Series, options: ReadOptions) -> ReadOptions:
    """The options under which a `few` of the pool's rows, alone, are read as they were with it."""
    rows = pool.corpus.conversations["id"].is_in(ids.implode()).arg_true()
    wanted = _facts(pool.corpus.take(rows.to_numpy().astype(np.int64)))

    def agreement(**changes: Any) -> int:
        try:
            return len(wanted & _facts(read(few, replace(options, **changes)).corpus))
        except CallsiftError:
            return -1

    def guess(name: str) -> dict[str, Any]:
        """Nothing where the rows do not show the difference, or where no one value serves."""
        choices = dict(ReadOptions.options())[name].choices
        scores = {value: agreement(**{name: value}) for value in choices}
        best = max(scores, key=scores.__getitem__)
        is_alone = list(scores.values()).count(scores[best]) == 1
        return {name: best} if is_alone and scores[best] >= agreement() else {}

    for name in _GUESSES:
        if getattr(options, name) is None:
            options = replace(options, **guess(name))
    account = pool.accounts[0]
    found = account.ledger.columns
    named: dict[str, Any] = {
        _COLUMNS[meaning]: found[meaning] for meaning in _COLUMNS if meaning in found
    }
    layout: dict[str, Any] = {"format": account.format} if account.format in _TABLES else {}
    # A ticket's text is several columns, which no option can name.
    for changes in (layout, named):
        if agreement(**changes) >= max(agreement(), 0):
            options = replace(options, **changes)
    return options


def _facts(corpus: AnyCorpus) -> set[tuple[Any, ...]]:
    conversations, turns = corpus.conversations, corpus.take(np.arange(len(corpus))).turns
    owners = conversations["id"].gather(turns["conversation"])
    return {
        (name, *fact)
        for ids, table in ((conversations["id"], conversations), (owners, turns))
        for name in table.drop("conversation", strict=False).columns
        for fact in zip(ids, table[name].to_physical(), strict=True)
    }
