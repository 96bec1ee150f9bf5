"""The slow road for JSON: finds the line at fault, and rewrites what Polars would refuse."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from datetime import timedelta

from callsift.core.errors import CallsiftError

MAX_NESTING = 200
_TOO_DEEP = f"values are nested more than {MAX_NESTING} deep. Remove or flatten that field."
_dumps = json.JSONEncoder(ensure_ascii=False).encode
_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(name: str, data: bytes, first_line: int) -> Iterator[object]:
    """The JSON values in `data`, one after another."""
    text, decoder, position = data.decode().rstrip(), json.JSONDecoder(strict=False), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            # A byte order mark is left behind where files were joined end to end.
            start = space.end() + text.startswith("\ufeff", space.end())
            value, position = decoder.raw_decode(text, start)
        except RecursionError:
            raise CallsiftError(f"{name}, line {first_line}: {_TOO_DEEP}") from None
        except ValueError as error:
            line = first_line + getattr(error, "lineno", 1) - 1
            raise CallsiftError(
                f"{name}, line {line}: not valid JSON at character {getattr(error, 'colno', 1)}. "
                "Mend or remove that line, or export the file again if it is cut off."
            ) from None
        yield value


def as_line(place: str, record: object) -> bytes:
    if not isinstance(record, Mapping):
        raise CallsiftError(
            f'{place}: expected an object such as {{"turns": [{{"text": "..."}}]}}, '
            f"but found a value of type {type(record).__name__}."
        )
    try:
        plain = {str(name): _plain(value, MAX_NESTING) for name, value in record.items()}
    except RecursionError:
        raise CallsiftError(f"{place}: {_TOO_DEEP}") from None
    turns = plain.pop("turns", None)
    flat = _flat(plain)
    if isinstance(turns, list):
        flat["turns"] = [
            _flat(turn if isinstance(turn, dict) else {"text": turn}) for turn in turns
        ]
    elif isinstance(turns, int | float):
        flat["turn_count"] = turns
    elif turns is not None:
        raise CallsiftError(f'{place}: "turns" must be a list such as [{{"text": "..."}}].')
    return _SURROGATE.sub("\ufffd", _dumps(flat)).encode()


def _flat(fields: dict[str, object]) -> dict[str, object]:
    """Polars finds no common type for a field that is a list here and a number there."""
    return {
        name: _dumps(value) if isinstance(value, list | dict) else value
        for name, value in fields.items()
    }


def _plain(value: object, depth_left: int) -> object:
    if depth_left < 0:
        raise RecursionError
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): _plain(item, depth_left - 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth_left - 1) for item in value]
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), depth_left - 1)
    return None if str(value) in ("NaT", "<NA>") else str(value)
