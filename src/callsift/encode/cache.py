"""A model's results kept on disk, so that it sees no text twice."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from callsift.core.arrays import Floats
from callsift.core.encoder import Encoder
from callsift.core.folders import cache_folder

_UNUSABLE = (OSError, sqlite3.Error)
_CREATE = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector, checksum)"
_LOOK_UP = "SELECT vector, checksum FROM vectors WHERE key = ?"
_DROP_OLDEST = "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?"
_MOST_RESULTS = 1_000_000


class DiskCache:
    """Bytes under a digest of each text. A cache that cannot be used only costs time."""

    def __init__(self, kind: str, fingerprint: bytes) -> None:
        self._path = cache_folder() / f"{kind}-{fingerprint.hex()[:16]}.sqlite"

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        known = {}
        with suppress(*_UNUSABLE), self._database() as database:
            database.execute("BEGIN")  # One lock on the file for all the look-ups.
            for text in texts:
                key = _key(text)
                for value, checksum in database.execute(_LOOK_UP, [key]):
                    if isinstance(value, bytes) and zlib.crc32(key + value) == checksum:
                        known[text] = value
        return known

    def put(self, values: Mapping[str, bytes]) -> None:
        keyed = zip(map(_key, values), values.values(), strict=True)
        rows = ((key, value, zlib.crc32(key + value)) for key, value in keyed)
        with suppress(*_UNUSABLE), self._database() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            database.execute(_DROP_OLDEST, [_MOST_RESULTS])

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute(_CREATE)
                yield database
        except sqlite3.DatabaseError as error:
            # Its subclasses mean a busy or full disk. The class itself means a damaged file.
            if type(error) is sqlite3.DatabaseError:
                self._path.unlink()
            raise


class CachedEncoder:
    def __init__(self, encoder: Encoder, fingerprint: bytes) -> None:
        self._encoder, self._cache = encoder, DiskCache("vectors", fingerprint)

    def encode(self, texts: Sequence[str]) -> Floats:
        known = self._cache.get(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            # New vectors are rounded like stored ones, so a result does not depend on the cache.
            vectors = self._encoder.encode(missing).astype("<f2")
            new = {text: row.tobytes() for text, row in zip(missing, vectors, strict=True)}
            self._cache.put(new)
            known |= new
        stored = np.frombuffer(b"".join(known[text] for text in texts), "<f2")
        return stored.reshape(len(texts), -1).astype(np.float32)


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
