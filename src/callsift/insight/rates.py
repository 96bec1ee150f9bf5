"""What an hour of each conversation costs."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from callsift.core.corpus import AnyCorpus
from callsift.core.errors import CallsiftError
from callsift.core.fields import column_for
from callsift.options.costing import RATED, CostOptions

_LISTED = 8


def updated_costing(stored: CostOptions, given: Mapping[str, Any]) -> CostOptions:
    """A rate for one queue or channel joins the stored rates of the others."""
    new, joined = CostOptions.among(given), {}
    for field in RATED:
        replaced = {name.lower() for name in new.rates(field)}
        own = {name: x for name, x in stored.rates(field).items() if name.lower() not in replaced}
        joined[f"cost_by_{field}"] = own | new.rates(field)
    return CostOptions.among({**asdict(stored), **given, **joined})


def check_rates(corpus: AnyCorpus, options: CostOptions, new: CostOptions | None = None) -> None:
    """Refuses, before a long run, a rate that matches nothing or a conversation without one.

    If some of the options were stored, only the rates of the `new` ones must match.
    """
    if unused := unused_rates(corpus, new or options):
        raise CallsiftError(f"{unused[0]} Correct the rate or leave it out.")
    hourly_rates(corpus, options)


def unused_rates(corpus: AnyCorpus, options: CostOptions) -> list[str]:
    notes = []
    for field in RATED:
        rates, column = options.rates(field), column_for(field, corpus.metadata.columns)
        if rates and column is None:
            notes.append(f"--cost-by-{field} needs a column named {field!r}, and there is none.")
        elif rates and column:
            names = corpus.metadata[column].drop_nulls().unique()
            known = set(_plain(names))
            if unused := [name for name in rates if name.lower() not in known]:
                notes.append(
                    f"--cost-by-{field} names {_listed(unused)}, but the column {column!r} holds "
                    f"{_listed(names) or 'nothing'}."
                )
    return notes


def hourly_rates(corpus: AnyCorpus, options: CostOptions) -> pl.Series:
    """The queue's rate, else the channel's, else the overall one. All null if there is no rate."""
    hourly = pl.repeat(None, len(corpus), dtype=pl.Float64, eager=True)
    rated = [field for field in RATED if options.rates(field)]
    columns = {field: column_for(field, corpus.metadata.columns) for field in rated}
    for field, column in columns.items():
        if column:
            rates = {name.lower(): rate for name, rate in options.rates(field).items()}
            own = _plain(corpus.metadata[column]).replace_strict(
                rates, default=None, return_dtype=pl.Float64
            )
            hourly = hourly.fill_null(own)
    if options.cost_per_hour is not None:
        return hourly.fill_null(options.cost_per_hour)
    if rated and hourly.has_nulls():
        column = columns[rated[0]]
        names = corpus.metadata[column].filter(hourly.is_null()) if column else pl.Series([""])
        raise CallsiftError(
            f"{hourly.null_count():,} of {len(corpus):,} conversations have no rate: their "
            f"{rated[0]} is {_listed(names.fill_null('').unique())}. Add --cost-by-{rated[0]} "
            "for each, or --cost-per-hour for all the rest."
        )
    return hourly


def _plain(names: pl.Series) -> pl.Series:
    return names.str.strip_chars().str.to_lowercase()


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name) if name else "blank" for name in sorted(names)]
    more = f" and {len(shown) - _LISTED:,} more" if len(shown) > _LISTED else ""
    return ", ".join(shown[:_LISTED]) + more
