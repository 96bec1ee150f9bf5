"""Writing a folder whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from callsift.core.errors import CallsiftError
from callsift.store.manifest import (
    MANIFEST,
    WORK_PREFIX,
    bystanders,
    entries,
    foreign_entries,
    manifest_of,
)

Content = bytes | Callable[[BinaryIO], object]  # or what writes it, where it is large
_LOCK = "lock"


def check_destination(path: str | os.PathLike[str]) -> None:
    """Raises the error that saving to `path` would, and leaves nothing behind."""
    with _explained(path):
        _work_folder(_replaceable(path)).rmdir()


def write_folder(
    path: str | os.PathLike[str], files: Mapping[str, Content], *, shared: bool = False
) -> Path:
    """Makes `path` hold these files, named by relative path, or leaves it as it was.

    A `shared` folder is a result in which the user's own files stay.
    """
    with _explained(path):
        staying = bystanders(_real(path), files) if shared else []
        target = _replaceable(path, staying)
        work = _work_folder(target, inside=bool(staying))
        moves: list[tuple[Path, Path]] = []
        try:
            _clear_abandoned(work.parent)
            with FileLock(work / _LOCK):
                for name, content in files.items():
                    _write(work / "new" / name, content)
                (work / "new" / MANIFEST).write_bytes(manifest_of(work / "new", files))
            moves = _prepare_moves(work, target, staying)
            for source, destination in moves:
                source.rename(destination)
        except BaseException:
            # Should undoing fail too, the work folder stays: it holds the earlier result.
            for source, destination in reversed(moves):
                if destination.exists() and not source.exists():
                    destination.rename(source)
            shutil.rmtree(work, ignore_errors=True)
            raise
        shutil.rmtree(work, ignore_errors=True)
    return Path(path).expanduser()


def _write(path: Path, content: Content) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        content(file) if callable(content) else file.write(content)


def _clear_abandoned(place: Path) -> None:
    """Removes what a run had written when it was killed. A live run holds its lock."""
    for work in place.glob(f"{WORK_PREFIX}*"):
        with suppress(OSError):
            if (work / "new").exists() and not (work / "new" / MANIFEST).exists():
                with FileLock(work / _LOCK, blocking=False):
                    is_abandoned = not (work / "new" / MANIFEST).exists()
                if is_abandoned and not (work / "old").exists():
                    shutil.rmtree(work)


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CallsiftError(
            f"Cannot write the result to {path}: {error.strerror or error}. "
            "Choose a folder that you can write to, with free space and no files in use."
        ) from error


def _real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))


def _replaceable(path: str | os.PathLike[str], staying: Sequence[Path] = ()) -> Path:
    """The real folder behind `path`, if nothing of the user's would be lost by replacing it."""
    target = _real(path)
    existing = _nearest_existing(target)
    if not existing.is_dir():
        raise CallsiftError(
            f"Cannot write the result to {path}: {existing} is not a folder. Choose another name."
        )
    if existing == target and (foreign := next(foreign_entries(target, staying), None)):
        raise CallsiftError(
            f"Will not replace the folder {path}: {foreign}. "
            "Choose a new or empty folder, or move what you want to keep out of this one."
        )
    if not os.access(existing, os.W_OK):
        raise CallsiftError(
            f"Cannot write the result to {path}: {existing} is read-only. Choose another folder."
        )
    return target


def _nearest_existing(path: Path) -> Path:
    return next((place for place in (path, *path.parents) if os.path.lexists(place)), path)


def _work_folder(target: Path, inside: bool = False) -> Path:
    """A new hidden folder beside the target, or inside it if the target itself must stay."""
    stays = target.exists() and (
        inside
        or target.samefile(".")  # renaming it would strand the user's shell in a deleted folder
        or os.path.ismount(target)
        or not os.access(target.parent, os.W_OK)
    )
    place = target if stays else _nearest_existing(target.parent)
    return Path(tempfile.mkdtemp(prefix=WORK_PREFIX, dir=place))


def _prepare_moves(work: Path, target: Path, staying: Sequence[Path]) -> list[tuple[Path, Path]]:
    new, old = work / "new", work / "old"
    if work.parent == target:
        old.mkdir()
        # The manifest leaves last and comes first, so a run killed midway can be repeated.
        leaving = sorted({*entries(target)} - {*staying}, key=lambda path: path.name == MANIFEST)
        coming = sorted(entries(new), key=lambda path: path.name != MANIFEST)
        return [(path, old / path.name) for path in leaving] + [
            (path, target / path.name) for path in coming
        ]
    if target.exists():
        shutil.copymode(target, new)  # a private folder stays private
        return [(target, old), (new, target)]
    target.parent.mkdir(parents=True, exist_ok=True)
    return [(new, target)]
