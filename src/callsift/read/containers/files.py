"""From a path to UTF-8."""

import codecs
import gzip
import io
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from callsift.core import shelf
from callsift.core.errors import CallsiftError
from callsift.read.runs import block_bytes

Stream = IO[bytes]  # that can be read more than once

MAX_UNPACKED_BYTES = 128 * 2**30
_ALWAYS_UNPACKED_BYTES, _MAX_RATIO = 256 * 2**20, 250
_ENCODINGS = ["utf_16", "cp1252"]
_CHUNK_BYTES = 2**20


def shown(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def contents(path: Path) -> bytes:
    with opened(path) as stream:
        return stream.read()


@contextmanager
def opened(path: Path) -> Iterator[Stream]:
    """With any gzip taken off."""
    try:
        file = path.expanduser().open("rb")
    except (OSError, ValueError, RuntimeError) as error:
        # A string that is too long for a path may well be a transcript.
        name = path if len(str(path)) <= 255 else "the input"
        cause = getattr(error, "strerror", None) or "not a valid path"
        raise CallsiftError(f"Cannot open {name}: {cause}. Check the path.") from None
    with file:
        stream = file if file.seekable() else spooled(chunks(file))
        with stream, gunzipped(shown(path.name), stream, room_for(size(stream))) as content:
            yield content


def chunks(stream: IO[Any] | io.BufferedIOBase) -> Iterator[Any]:
    """From where the stream stands."""
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def blocks(stream: Stream) -> Iterator[bytes]:
    """Runs of whole lines, from where the stream stands."""
    while block := stream.read(block_bytes()):
        yield block + stream.readline()


def rewound(stream: Stream) -> Stream:
    stream.seek(0)
    return stream


def beginning(stream: Stream, length: int) -> bytes:
    found = rewound(stream).read(length)
    stream.seek(0)
    return found


def size(stream: Stream) -> int:
    found = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return found


def spooled(content: Iterable[bytes]) -> Stream:
    """In memory if it is small, and else in a temporary file without a name."""
    spool: Stream = io.BytesIO()
    for chunk in content:
        with shelf.explained():
            spool.write(chunk)
            if isinstance(spool, io.BytesIO) and spool.tell() > shelf.HELD_BYTES:
                held, spool = spool.getvalue(), tempfile.TemporaryFile()  # noqa: SIM115
                spool.write(held)
            spool.flush()
    return rewound(spool)


def room_for(packed: int) -> int:
    """How many bytes may come out. Real exports shrink to a twentieth or so."""
    return min(max(_ALWAYS_UNPACKED_BYTES, _MAX_RATIO * packed), MAX_UNPACKED_BYTES)


def too_large(name: str, room: int) -> CallsiftError:
    return CallsiftError(
        f"{name} unpacks to more than {room // 2**20:,} MiB, the limit for a file of its size. "
        "If you trust it, unpack it yourself."
    )


def damaged(name: str) -> CallsiftError:
    return CallsiftError(f"{name} is cut off or damaged. Copy or export it again.")


def gunzipped(name: str, stream: Stream, room: int) -> Stream:
    def unpacked() -> Iterator[bytes]:
        try:
            with gzip.open(stream) as content:
                for chunk in chunks(content):
                    if content.tell() > room:
                        raise too_large(name, room)
                    yield chunk
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise damaged(name) from None

    return spooled(unpacked()) if beginning(stream, 2) == b"\x1f\x8b" else stream


def as_utf8(name: str, data: bytes, encoding: str | None = None) -> tuple[bytes, list[str]]:
    stream, notes = in_utf8(name, io.BytesIO(data), encoding)
    return stream.read(), notes


def in_utf8(name: str, stream: Stream, encoding: str | None = None) -> tuple[Stream, list[str]]:
    """The text, and a note if its encoding could be mistaken."""
    if encoding:
        try:
            return _recoded(stream, encoding), []
        except (LookupError, UnicodeError):
            raise CallsiftError(f"{name} is not text in {encoding!r}. Check --encoding.") from None
    refusal = CallsiftError(
        f"{name} is not text in UTF-8, UTF-16 or Windows-1252, nor Excel or Parquet. "
        "Save it as CSV in UTF-8."
    )
    found = _encoding(stream)
    try:
        if found != "utf_8" or beginning(stream, 3) == codecs.BOM_UTF8:
            stream = _recoded(stream, found)
    except UnicodeError:
        raise refusal from None
    if beginning(stream, 200).count(0) > 1 or beginning(stream, 4) == b"%PDF":
        raise refusal
    note = "read as Windows-1252. If letters look wrong, add --encoding."
    return stream, [note] if found == "cp1252" else []


def with_plain_line_ends(stream: Stream) -> Stream:
    def plain() -> Iterator[bytes]:
        for chunk in chunks(rewound(stream)):
            while chunk.endswith(b"\r") and (more := stream.read(1)):
                chunk += more
            yield chunk.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    has_returns = any(b"\r" in chunk for chunk in chunks(rewound(stream)))
    return spooled(plain()) if has_returns else rewound(stream)


def _encoding(stream: Stream) -> str:
    """Judged by the first bytes that are not UTF-8, however far in they lie."""
    try:
        for _ in codecs.iterdecode(chunks(rewound(stream)), "utf_8"):
            pass
    except UnicodeDecodeError as error:
        from charset_normalizer import from_bytes

        odd = error.object[error.start : error.start + 64]
        found = from_bytes(odd, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
        return min((it.encoding for it in found), key=_ENCODINGS.index, default="cp1252")
    return "utf_8"


def _recoded(stream: Stream, encoding: str) -> Stream:
    b"\0\0\0\0".decode(encoding, "ignore")  # refuses a codec that is not for text
    text = codecs.iterdecode(chunks(rewound(stream)), encoding)
    first = next(text, "").removeprefix("\ufeff")
    return spooled(map(str.encode, chain([first], text)))
