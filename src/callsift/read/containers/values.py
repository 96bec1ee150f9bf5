"""Python's values as columns of text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, islice
from typing import Any

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.read.table import tidy

MAX_NESTING, MAX_FIELDS = 200, 2000
TOO_DEEP = f"values are nested more than {MAX_NESTING} deep. Remove or flatten that field."
_OPENED_LEVELS, _OPENED_FIELDS = 2, 200
_BAGS = ("metadata", "meta", "attributes", "fields", "properties", "info", "conversation", "data")
_TYPED = ("$date", "$oid", "$numberLong")  # MongoDB wraps values so
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Field:
    """What is known of a field from all records so far, so that all parts get the same columns."""

    inner: dict[Any, Field] | None = None  # where some values are objects
    has_others: bool = False


def as_cells(
    records: Sequence[dict[Any, Any]],
    known: dict[Any, Field],
    is_wanted: Callable[[str], bool] = lambda name: True,
) -> pl.DataFrame:
    """A field of a field becomes a column such as `author.name`. Adds to what is `known`."""
    columns = [
        (name, as_text(values))
        for name, values in _columns(records, known, "", _OPENED_LEVELS)
        if is_wanted(name)
    ]
    return tidy([name for name, _ in columns], [cells for _, cells in columns], len(records))


def _columns(
    records: Sequence[dict[Any, Any]], known: dict[Any, Field], prefix: str, levels: int
) -> Iterator[tuple[str, list[Any]]]:
    _learn(known, records, MAX_FIELDS)
    if len(known) > MAX_FIELDS:
        raise CallsiftError(f"there are more than {MAX_FIELDS:,} different fields. Remove some.")
    later = []
    for name, field in known.items():
        values = [record.get(name) for record in records]
        title = prefix + _SURROGATE.sub("\ufffd", str(name))
        if name in _TYPED:
            title = prefix.removesuffix(".")
        kinds = set(map(type, values))
        field.has_others |= bool(kinds - {dict, type(None)})
        if levels and (dict in kinds or field.inner is not None):
            inner = [value if isinstance(value, dict) else {} for value in values]
            field.inner = _learn(field.inner or {}, inner, _OPENED_FIELDS)
            if len(field.inner) <= _OPENED_FIELDS:
                later.append((inner, field.inner, prefix if name in _BAGS else f"{title}."))
                values = [None if isinstance(value, dict) else value for value in values]
                if not field.has_others:
                    continue
        yield title, values
    for inner, fields, title in later:
        yield from _columns(inner, fields, title, levels - 1)


def _learn(
    known: dict[Any, Field], records: Sequence[dict[Any, Any]], most: int
) -> dict[Any, Field]:
    """Adds the new names, up to one too many."""
    new = (name for name in dict.fromkeys(chain.from_iterable(records)) if name not in known)
    known.update({name: Field() for name in islice(new, most + 1 - len(known))})
    return known


def as_text(values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {float}:
        return whole_numbers(pl.Series(values, dtype=pl.Float64))
    try:
        texts = values if kinds <= {str} else list(map(text_of, values))
        return pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:
        return pl.Series(
            [text and _SURROGATE.sub("\ufffd", text) for text in texts], dtype=pl.String
        )
    except (RecursionError, ValueError):
        raise CallsiftError(TOO_DEEP) from None


def whole_numbers(floats: pl.Series) -> pl.Series:
    """A missing value turns a column of whole numbers, such as ids, into floats."""
    finite = floats.set(~floats.is_finite().fill_null(True), None)
    return finite.cast(pl.String).str.strip_suffix(".0")


def text_of(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0") if math.isfinite(value) else None
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    if isinstance(value, timedelta):
        return text_of(value.total_seconds())
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return text_of(value.tolist())
    return None if str(value) in ("NaT", "<NA>") else str(value)
