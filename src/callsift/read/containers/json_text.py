"""JSON and JSON Lines. Polars parses lines that are canonical or flat, and Python all others."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.threads import in_order
from callsift.options.reading import ReadOptions
from callsift.read.containers.files import Stream, blocks, rewound
from callsift.read.containers.records import Piece, of_values
from callsift.read.containers.unwrapping import format_of
from callsift.read.containers.values import TOO_DEEP
from callsift.read.formats import whisper
from callsift.read.formats.protocol import has
from callsift.read.headers import is_turn_field, names_conversations
from callsift.read.ledger import Ledger
from callsift.read.runs import THREADS, Store, block_bytes
from callsift.read.stack import Stack, Stacker
from callsift.read.table import LENGTH, places, tidy

_LONGEST_LINE = 2**24  # bytes, of a first line that Polars is to parse
_MOST_TURNS = 10_000  # of an array that may be one conversation among others
# Polars reads a lone leading surrogate as NUL without complaint.
_LONE_SURROGATE = re.compile(rb"\\u[dD][89abAB]..(?!\\u[dD][c-fC-F])")
# A byte order mark is left behind where files were joined end to end.
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)
_LONGEST_WORD = 16  # such as -Infinity, or two escapes, which may be cut in two
_ONE_LINE = re.compile(r"\{.*(?=\n\{|\s*\Z)")


def from_text(name: str, stream: Stream, options: ReadOptions, store: Store) -> list[Piece]:
    lines = filter(bytes.strip, iter(partial(stream.readline, _LONGEST_LINE), b""))
    line = next(lines, b"").strip()
    text = _Text(name, stream)
    if line[:1] + line[-1:] == b"{}" and next(lines, b"").lstrip().startswith(b"{"):
        with suppress(pl.exceptions.PolarsError):
            first = next(_Text(name, io.BytesIO(line)).values())[1]
            if (kind := format_of(first, options)) in (None, "canonical"):
                return [_from_lines(name, stream, kind, options, store)]
    rewound(stream)
    if text.peek() != "[":
        return of_values(name, "line", text.values(), options, store)
    begins, rest = text.line, text.items()
    items = list(islice(rest, _MOST_TURNS))
    is_turn = bool(items) and (whisper.is_segment(items[0]) or has(items[0], "role", "content"))
    is_turn = is_turn and not any(map(names_conversations, items[0]))
    if is_turn and _is_one(items):
        items += rest
    if (is_turn and _is_one(items)) or (text.has_ended and text.peek()):
        return of_values(name, "line", chain([(begins, items)], text.values()), options, store)
    pieces = of_values(name, "record", enumerate(chain(items, rest), 1), options, store)
    if text.peek():
        raise text.invalid()
    return pieces


def _is_one(turns: list[Any]) -> bool:
    """Whether turns are of one conversation. An `id` that repeats says that they are not."""
    ids = [str(turn["id"]) for turn in turns if has(turn, "id")]
    return len(set(ids)) == len(ids)


class _Text:
    """JSON values one after another, with only a stretch of the text in memory."""

    def __init__(self, name: str, stream: Stream) -> None:
        self._name, self._stream = name, stream
        self._decoder = codecs.getincrementaldecoder("utf_8")()
        self._text, self._at, self._indent = "", 0, 0  # the last is the first line's lost length
        self.line, self.has_ended = 1, False  # whether an array has

    def peek(self) -> str:
        """The next character that is not space, or none at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move(space.end() if space else self._at)
            if self._at < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def values(self) -> Iterator[tuple[int, Any]]:
        """With the lines on which they begin."""
        while self.peek():
            yield self.line, self._value()

    def items(self) -> Iterator[Any]:
        """Those of the array that begins here."""
        self._at += 1
        is_first = True
        while (mark := self.peek()) != "]":
            if not is_first and mark != ",":
                raise self.invalid()
            self._at += not is_first
            self.peek()
            is_first = False
            yield self._value()
        self._at, self.has_ended = self._at + 1, True

    def invalid(self) -> CallsiftError:
        start = self._text.rfind("\n", 0, self._at)
        column = self._at - start + self._indent * (start < 0)
        return CallsiftError(
            f"{self._name}, line {self.line}: not valid JSON at character {column}. "
            "Mend or remove that line, or export the file again if it is cut off."
        )

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise CallsiftError(f"{self._name}, line {self.line}: {TOO_DEEP}") from None
            except ValueError as error:
                at = getattr(error, "pos", self._at)
                may_run_on = at > len(self._text) - _LONGEST_WORD or "Unterminated" in str(error)
                if may_run_on and self._extend():
                    continue
                # A line that is cut off shows only on the next.
                cut = _ONE_LINE.match(self._text, self._at)
                self._move(min(at, cut.end()) if cut else at)
                raise self.invalid() from None
            if end < len(self._text) - _LONGEST_WORD or not self._extend():
                self._move(end)
                return value

    def _move(self, to: int) -> None:
        self.line, self._at = self.line + self._text.count("\n", self._at, to), to

    def _extend(self) -> bool:
        """Drops what has been read, and at least doubles the rest."""
        if more := self._stream.read(max(block_bytes(), len(self._text) - self._at)):
            start = self._text.rfind("\n", 0, self._at)
            self._indent = self._at - start - 1 + self._indent * (start < 0)
            self._text, self._at = self._text[self._at :] + self._decoder.decode(more), 0
        return bool(more)


def _from_lines(
    name: str, stream: Stream, kind: str | None, options: ReadOptions, store: Store
) -> Stack:
    def parsed(block: bytes) -> tuple[int, pl.DataFrame, pl.DataFrame, pl.DataFrame | None]:
        lines = block.count(b"\n") + (not block.endswith(b"\n"))
        if block.isspace():
            return lines, pl.DataFrame(), pl.DataFrame(), None
        frame = _parse_block(block, bool(kind), options)
        filled = (
            (at for at, line in enumerate(block.split(b"\n")) if line.strip())
            if len(frame) < lines
            else range(lines)
        )
        about, turns = places(name, list(filled)), None
        if len(about) != len(frame):
            raise pl.exceptions.ComputeError
        if kind:
            about = about.with_columns(frame["turns"].list.len().fill_null(0).alias(LENGTH))
            turns = frame["turns"].explode(keep_nulls=False, empty_as_null=False).struct.unnest()
        fields = frame.drop("turns", strict=False)
        return lines, tidy(fields.columns, fields.get_columns(), len(frame)), about, turns

    stacker, first = Stacker(name, store), 1
    for lines, cells, about, turns in in_order(parsed, blocks(rewound(stream)), THREADS):
        if about.height:
            stacker.add(cells, about.with_columns(pl.col("number") + first), turns)
        first += lines
    return stacker.stack(Ledger(stacker.rows), "line", kind)


def _parse_block(block: bytes, has_turns: bool, options: ReadOptions) -> pl.DataFrame:
    """Every value as text, so that a field may change its type from line to line."""
    if _LONE_SURROGATE.search(block):
        raise pl.exceptions.ComputeError
    inferred = dict(pl.scan_ndjson(block, infer_schema_length=None).collect_schema())
    schema: dict[str, pl.DataType] = dict.fromkeys(inferred, pl.String())
    if "turns" in inferred or has_turns:
        turn = getattr(inferred.pop("turns", None), "inner", None)
        # Parsing fields that are never used would only cost time.
        wanted = {
            it.name: it.dtype
            for it in getattr(turn, "fields", [])
            if is_turn_field(it.name, options)
        }
        if "text" not in wanted or not has_turns:
            raise pl.exceptions.ComputeError
        schema["turns"] = pl.List(pl.Struct(dict.fromkeys(wanted, pl.String)))
        inferred |= {f"turns.{name}": kind for name, kind in wanted.items()}
    if not schema or any(getattr(kind, "inner", kind).is_nested() for kind in inferred.values()):
        raise pl.exceptions.ComputeError
    return pl.read_ndjson(block, schema=schema)
