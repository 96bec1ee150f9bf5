"""Models that were converted on this machine, kept for the next run."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

from callsift.core.errors import CallsiftError
from callsift.encode.cache import DiskCache

_Model = TypeVar("_Model")
_LARGE_BYTES = 50_000_000


def models_folder() -> Path:
    chosen = os.environ.get("CALLSIFT_MODELS")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("callsift-models")


def file_digest(path: Path) -> str:
    """That of a large file is remembered until the file is touched."""
    facts = path.stat()
    if facts.st_size < _LARGE_BYTES:
        return _sha256(path)
    state = ascii((str(path.resolve()), facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))
    cache = DiskCache("digests", b"\1")
    if known := cache.get([state]):
        return known[state].decode()
    cache.put({state: (digest := _sha256(path)).encode()})
    return digest


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def converted_model(
    key: str, write: Callable[[Path], None], load: Callable[[Path], _Model]
) -> _Model:
    """Loads the folder kept under `key`. One that is absent or damaged is written first."""
    folder = models_folder() / key
    if folder.exists():
        with suppress(Exception):  # The runtimes raise plain exceptions.
            return load(folder)
        shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="unfinished-", dir=folder.parent) as work:
            draft = Path(work, key)
            draft.mkdir()
            write(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():  # Otherwise another process was first.
                    raise
    except OSError as error:
        raise CallsiftError(
            f"Cannot keep a converted model in {folder.parent}: {error.strerror}. "
            "Make room there, or name another folder in CALLSIFT_MODELS."
        ) from error
    return load(folder)
