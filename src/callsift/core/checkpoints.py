"""The finished work of a long run, from which the same run picks up after it was killed.

Each piece is named by a digest of all that it was made from, so a changed input or option can only
miss it. Checkpoints that cannot be written or read only cost time.
"""

import hashlib
import io
import secrets
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from callsift.core.folders import cache_folder
from callsift.core.progress import Progress
from callsift.core.shelf import packed

_KEPT_SECONDS = 7 * 86_400
_RESUMED = "Picking up the finished work of an interrupted run"


class Checkpoints:
    def __init__(self, progress: Progress) -> None:
        self._folder, self._progress = cache_folder() / "unfinished", progress
        self._paths: list[Path] = []
        self._has_room, self._has_resumed = True, False
        # An upgrade may mask or label otherwise.
        self._release = f"{Path(__file__).stat().st_mtime_ns} {pl.__version__}".encode()
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def kept(
        self, sources: Sequence[bytes], make: Callable[[], Sequence[pl.DataFrame]]
    ) -> Sequence[pl.DataFrame]:
        """What `make` returns, or returned before for the same `sources`."""
        path = self._folder / digest([self._release, *sources]).hex()
        self._paths.append(path)
        with suppress(OSError):
            content = path.read_bytes()
            if content[:4] == _checksum(content[4:]):
                if not self._has_resumed:
                    self._has_resumed = True
                    self._progress(_RESUMED)
                return [pl.read_ipc(it) for it in pl.read_ipc(content[4:])["frames"]]
        frames = make()
        if self._has_room:
            self._write(path, frames)
        return frames

    def discard(self) -> None:
        for path in self._paths:
            with suppress(OSError):
                path.unlink()

    def _write(self, path: Path, frames: Sequence[pl.DataFrame]) -> None:
        content = io.BytesIO()
        pl.DataFrame({"frames": [packed(frame) for frame in frames]}).write_ipc(content)
        partial = path.with_suffix(f".{secrets.token_hex(4)}")
        self._paths.append(partial)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial.write_bytes(_checksum(content.getvalue()) + content.getvalue())
            partial.replace(path)
        except OSError:
            # The result needs the space more.
            self._has_room = False
            self.discard()


def digest(sources: Sequence[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(it).digest() for it in sources)).digest()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
