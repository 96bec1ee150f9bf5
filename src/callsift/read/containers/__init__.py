"""Files and frames in, a `Stack` of text out. Files are told apart by content before name."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from callsift.core.errors import CallsiftError
from callsift.options.reading import ReadOptions
from callsift.read.containers import binary, delimited, frames, json_text, plain_text
from callsift.read.containers.files import (
    Stream,
    beginning,
    in_utf8,
    opened,
    shown,
    with_plain_line_ends,
)
from callsift.read.containers.json_cells import nested_in_cells
from callsift.read.containers.records import Piece, joined, of_values
from callsift.read.runs import Store
from callsift.read.stack import Stack
from callsift.read.table import Table

__all__ = ["Piece", "joined", "load", "of_file", "of_object", "one_table"]

_BINARY_READERS = {b"PAR1": binary.parquet, b"PK\x03\x04": binary.excel, b"\xd0\xcf": binary.excel}
_OPENING_BYTES = 2**16


def load(source: object, options: ReadOptions) -> Stack:
    """One input that is meant to be one table."""
    if not isinstance(source, str | os.PathLike):
        return _one(of_object(source, options))
    with opened(Path(source)) as stream:
        return _one(of_file(shown(Path(source).name), stream, options, may_be_text=False))


def one_table(pieces: list[Piece]) -> Table:
    return _one(pieces).whole()


def of_object(source: object, options: ReadOptions, store: Store | None = None) -> list[Piece]:
    store = store or Store()
    if frames.is_frame(source):
        return _opened(frames.from_frame("data frame", source, options, store), options)
    if isinstance(source, list | tuple | Mapping | Iterator):
        values = [dict(source)] if isinstance(source, Mapping) else source
        return of_values("list of records", "record", enumerate(values, 1), options, store)
    raise CallsiftError(
        f"Cannot read a value of type {type(source).__name__}. "
        "Pass a path, a list of paths, a pandas or Polars frame, or a list of dicts."
    )


def of_file(
    name: str,
    content: bytes | Stream,
    options: ReadOptions,
    store: Store | None = None,
    may_be_text: bool = True,
) -> list[Piece]:
    stream, store = io.BytesIO(content) if isinstance(content, bytes) else content, store or Store()
    for signature, reader in _BINARY_READERS.items():
        if beginning(stream, len(signature)) == signature:
            return _opened(reader(name, stream, options, store), options)
    stream, notes = in_utf8(name, stream, options.encoding)
    with stream, ExitStack() as spools:
        start = beginning(stream, _OPENING_BYTES)
        is_json = re.match(rb'\s*(\{|\[\s*[\[\]{"])', start)
        is_json = is_json or re.search(rb"(?i)json.?(\.gz)?$", name.encode())
        if is_json and options.format not in ("text", "captions"):
            pieces = json_text.from_text(name, stream, options, store)
        elif re.search(r"(?i)\.xls$", name) and re.match(rb"\s*<", start):
            pieces = binary.web_table(name, stream.read().decode(), options, store)
        else:
            lines = spools.enter_context(with_plain_line_ends(stream))
            text = plain_text.from_text(name, lines, options, store) if may_be_text else None
            pieces = text or _opened([delimited.from_text(name, lines, options, store)], options)
    for note in notes:
        pieces[0].ledger.remark(note)
    return pieces


def _one(pieces: list[Piece]) -> Stack:
    if len(pieces) > 1:
        raise CallsiftError(f"{pieces[0].name} mixes records of several formats. Split it.")
    return joined(pieces)


def _opened(pieces: list[Piece], options: ReadOptions) -> list[Piece]:
    first = pieces[0]
    return (isinstance(first, Stack) and nested_in_cells(first, options)) or pieces
