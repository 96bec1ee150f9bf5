"""The files in what the user named: a file, a folder, a zip archive or standard input."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from callsift.core.errors import CallsiftError
from callsift.read.containers.archive import Archive, is_zip
from callsift.read.containers.files import (
    Stream,
    chunks,
    gunzipped,
    opened,
    room_for,
    shown,
    size,
    spooled,
)

_LITTER = re.compile(
    r"(?i)(^|/)(\.[^/]|~\$|__MACOSX/|(readme|licen[cs]e)(\.\w+)?$|thumbs\.db$|desktop\.ini$"
    r"|(schema|dialog_acts)\.json$)|\.(wav|mp[34]|m4a|ogg|flac|opus|webm|png|jpe?g|gif)$"
)


@dataclass(frozen=True)
class File:
    name: str  # its path within the folder or archive, else its own name
    stream: Stream  # open until the next file is asked for
    is_named: bool  # by the user, who must then hear at once if it is unreadable


@dataclass
class Sources:
    leave_out: object = None  # the metadata, which may lie among the transcripts
    ignored: list[str] = field(default_factory=list)  # files that are plainly no transcripts
    unreadable: list[str] = field(default_factory=list)  # a message for each file
    _titles: set[str] = field(default_factory=set)

    def files(self, source: object, is_one_of_several: bool) -> Iterator[File]:
        if not isinstance(source, str | os.PathLike) or source == "-":
            stream: Any = sys.stdin if source == "-" else source
            content = spooled(
                chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
                for chunk in chunks(getattr(stream, "buffer", stream))
            )
            name = "standard input" if source == "-" else "stream"
            with content, gunzipped(name, content, room_for(size(content))) as unpacked:
                yield from self._unpacked(File(name, unpacked, True), "")
            return
        path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's own raises on `~nobody`
        title = shown(path.name)
        while title in self._titles:  # march/chats.csv and april/chats.csv
            title = f"{shown(path.absolute().parent.name)}/{title}"
        self._titles.add(title)
        prefix = f"{title}/" if is_one_of_several else ""
        if os.path.isdir(path):  # noqa: PTH112 - Path's own raises on a name that is too long
            for found in self._walk(path):
                name = shown(found.relative_to(path).as_posix())
                yield from self._found(name, prefix, partial(opened, found))
        else:
            with opened(path) as content:
                yield from self._unpacked(File(title, content, True), prefix)

    def _walk(self, folder: Path) -> Iterator[Path]:
        metadata = self.leave_out if isinstance(self.leave_out, str | os.PathLike) else ""
        left_out = Path(metadata).resolve()

        def refuse(error: OSError) -> None:
            self.unreadable.append(f"Cannot open {shown(error.filename)}: {error.strerror}.")

        for root, folders, names in os.walk(folder, onerror=refuse):
            folders.sort()
            self.ignored += [shown(it) for it in folders if Path(root, it).is_symlink()]
            if {"manifest.json", "reasons.csv"} <= set(names):  # an earlier result
                self.ignored.append(shown(Path(root).name))
                folders.clear()
                continue
            for path in (Path(root, name) for name in sorted(names)):
                if path.name != left_out.name or path.resolve() != left_out:
                    yield path

    def _found(
        self,
        name: str,
        prefix: str,
        load: Callable[[], AbstractContextManager[Stream]],
        outer: Archive | None = None,
    ) -> Iterator[File]:
        if _LITTER.search(name):
            self.ignored.append(prefix + name)
            return
        try:
            with load() as content:
                file = File(prefix + name, content, False)
                yield from self._unpacked(file, f"{file.name}/", outer)
        except CallsiftError as error:
            if outer and outer.is_too_large:
                raise
            self.unreadable.append(str(error))

    def _unpacked(self, file: File, prefix: str, outer: Archive | None = None) -> Iterator[File]:
        archive = Archive(file.name, file.stream, outer) if is_zip(file.stream) else None
        if archive is None or archive.is_document:
            yield file
            return
        # A zipped folder gives the same names as the folder.
        tops = {
            name.partition("/")[0] + "/" for name, _ in archive.members if not _LITTER.search(name)
        }
        top = tops.pop() if len(tops) == 1 else ""
        for name, member in archive.members:
            yield from self._found(
                name.removeprefix(top), prefix, partial(archive.read, member), archive
            )
