"""Zip archives. One within another draws on the outermost's limit."""

from __future__ import annotations

import lzma
import zipfile
import zlib

from callsift.core.errors import CallsiftError
from callsift.read.containers.files import (
    Stream,
    beginning,
    chunks,
    damaged,
    gunzipped,
    room_for,
    size,
    spooled,
    too_large,
)

MAX_DEPTH = 3
_DOCUMENT_PARTS = ("[Content_Types].xml", "xl/workbook.xml", "mimetype")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def is_zip(stream: Stream) -> bool:
    return beginning(stream, 4) in (b"PK\x03\x04", b"PK\x05\x06")


class Archive:
    def __init__(self, name: str, stream: Stream, outer: Archive | None) -> None:
        self._name = name
        self._outermost: Archive = outer._outermost if outer else self
        self._depth: int = outer._depth + 1 if outer else 1
        self._limit = self._room = room_for(size(stream))
        try:
            self._zip = zipfile.ZipFile(stream)
        except (*_DAMAGE, NotImplementedError):
            raise damaged(name) from None
        files = (
            (it.filename.replace("\\", "/"), it) for it in self._zip.infolist() if not it.is_dir()
        )
        self.members = sorted(files, key=lambda member: member[0])
        self.is_document = any(path in _DOCUMENT_PARTS for path, _ in self.members)
        if self._depth > MAX_DEPTH and not self.is_document:
            raise CallsiftError(f"{name} lies within {MAX_DEPTH} other archives. Unpack them.")
        self._spend(sum(member.file_size for _, member in self.members))

    @property
    def is_too_large(self) -> bool:
        return self._outermost._room < 0

    def read(self, member: zipfile.ZipInfo) -> Stream:
        name = f"{self._name}/{member.filename}"
        try:
            with self._zip.open(member) as stream:
                packed = spooled(chunks(stream))
        except RuntimeError:
            raise CallsiftError(
                f"{name} has a password or a rare kind of compression. Unpack it yourself."
            ) from None
        except _DAMAGE:
            raise damaged(name) from None
        content = gunzipped(name, packed, self._outermost._room)
        self._spend(size(content) - size(packed))
        return content

    def _spend(self, length: int) -> None:
        self._outermost._room -= length
        if self.is_too_large:
            raise too_large(self._outermost._name, self._outermost._limit)
