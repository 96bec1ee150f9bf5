"""The checksums by which callsift knows its own, unedited files."""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from callsift.core.errors import CallsiftError

MANIFEST = "manifest.json"
WORK_PREFIX = ".callsift-unfinished-"

# Left by file managers and spreadsheets that only looked at the folder.
_LITTER = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", ".directory", "~$*", ".~lock.*#")


def manifest_of(folder: Path, names: Iterable[str]) -> bytes:
    checksums = {name: _checksum(folder / name) for name in names}
    return json.dumps({"callsift_files": checksums}, indent=2, sort_keys=True).encode()


def entries(folder: Path) -> list[Path]:
    """What a folder holds, litter aside."""
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith(WORK_PREFIX)
        and not (path.is_file() and any(fnmatch(path.name, litter) for litter in _LITTER))
    )


def bystanders(folder: Path, coming: Iterable[str]) -> list[Path]:
    """What a user keeps in a result folder, under names that neither result uses."""
    if not folder.is_dir():
        return []
    ours = {name.partition("/")[0].casefold() for name in (*_read_checksums(folder), *coming)}
    return [path for path in entries(folder) if path.name.casefold() not in {*ours, MANIFEST}]


def intact(folder: Path, name: str) -> Path:
    """A file of a result, if it is as callsift wrote it."""
    try:
        checksum = _checksum(folder / name)
    except OSError as error:
        raise CallsiftError(
            f"Cannot read {folder / name}: {error.strerror}. Name a whole result folder."
        ) from error
    if checksum != _read_checksums(folder).get(name):
        raise CallsiftError(
            f"{folder / name} is cut off or was altered after it was saved, or {MANIFEST} was. "
            "Copy the folder again, or repeat the analysis."
        )
    return folder / name


def read_intact(folder: Path, name: str) -> bytes:
    return intact(folder, name).read_bytes()


def saved_names(folder: Path) -> list[str]:
    return sorted(_read_checksums(folder))


def foreign_entries(folder: Path, staying: Container[Path] = ()) -> Iterator[str]:
    """Describes each thing that replacing the folder would lose. A deleted file loses nothing."""
    checksums = _read_checksums(folder)
    subfolders = {parent.as_posix() for name in checksums for parent in Path(name).parents}
    pending = [path for path in entries(folder) if path not in staying]
    while pending:
        path = pending.pop(0)
        name = path.relative_to(folder).as_posix()
        if name in subfolders and path.is_dir() and not path.is_symlink():
            pending += entries(path)
        elif name in checksums:
            if path.is_symlink() or not path.is_file() or _checksum(path) != checksums[name]:
                yield f"{name} was changed after callsift wrote it"
        elif not (name == MANIFEST and checksums):
            yield f"{name} was not written by callsift"


def _read_checksums(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["callsift_files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
