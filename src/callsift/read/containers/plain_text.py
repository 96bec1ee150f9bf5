"""A file that is itself a transcript, or captions."""

import re

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read.containers.delimited import has_known_header
from callsift.read.containers.files import Stream, beginning
from callsift.read.containers.records import Piece, of_conversations
from callsift.read.formats import captions
from callsift.read.formats.protocol import Conversation
from callsift.read.runs import Store
from callsift.read.transcripts import dialogue_share

_TABLE_FILE = re.compile(r"(?i)\.[ct]sv(\.gz)?$")
_TEXT_FILE = re.compile(r"(?i)\.(txt|text|log|md)(\.gz)?$")
_SAMPLE_BYTES = 5000


def from_text(name: str, stream: Stream, options: ReadOptions, store: Store) -> list[Piece] | None:
    """None for a table."""
    kind = (
        options.format if options.format in ("text", "captions") else _kind(name, stream, options)
    )
    if kind is None:
        return None
    if kind == "captions":
        one = captions.read(stream.read().decode(), options)
    else:
        one = Conversation({"id": name, "text": stream.read().decode()}, None)
    one.file = name
    return of_conversations(name, "", [(kind, one)], options, store)


def _kind(name: str, stream: Stream, options: ReadOptions) -> str | None:
    data = beginning(stream, _SAMPLE_BYTES)
    if options.format or not data.strip() or _TABLE_FILE.search(name):
        return None
    if has_known_header(data, options):
        return None
    start = data.decode(errors="ignore")
    if captions.recognises(start):
        return "captions"
    return (
        "text" if _TEXT_FILE.search(name) or dialogue_share(pl.Series([start]), options) else None
    )
