"""Many texts, a chunk at a time."""

from collections.abc import Sequence

import numpy as np

from callsift.core.arrays import Floats
from callsift.core.encoder import Encoder
from callsift.core.progress import Progress

# Enough texts for full batches of each length, and a bound on the tokens held at once.
_CHUNK_TEXTS, _CHUNK_CHARACTERS = 4_096, 1_000_000
_QUIET_TEXTS, _REPORTS = 8_192, 20


class BulkEncoder:
    """Encodes each distinct text once, needs little memory beside the result, and tells how far."""

    def __init__(self, encoder: Encoder, progress: Progress, on_gpu: bool = False) -> None:
        self._encoder, self._progress, self.on_gpu = encoder, progress, on_gpu

    def encode(self, texts: Sequence[str]) -> Floats:
        firsts: dict[str, int] = {}
        sources = np.array([firsts.setdefault(text, at) for at, text in enumerate(texts)], np.intp)
        # Texts of like length share a chunk, which makes for full batches.
        distinct = sorted(firsts, key=lambda text: (len(text), text))
        work = np.cumsum([0, *(len(text) + 1 for text in distinct)])
        vectors = np.empty((0, 0), np.float32)
        start, told = 0, -1
        while start < len(distinct):
            fitting = int(np.searchsorted(work, work[start] + _CHUNK_CHARACTERS))
            chunk = distinct[start : min(start + _CHUNK_TEXTS, fitting)]
            encoded = self._encoder.encode(chunk)
            if not start:
                vectors = np.empty((len(texts), encoded.shape[1]), np.float32)
            vectors[[firsts[text] for text in chunk]] = encoded
            start += len(chunk)
            done = work[start] / work[-1]
            if len(distinct) > _QUIET_TEXTS and int(done * _REPORTS) > told:
                told = int(done * _REPORTS)
                self._progress(f"Encoding {len(distinct):,} texts: {int(done * 100)}%")
        repeats = np.flatnonzero(sources != np.arange(len(texts)))
        for at in range(0, len(repeats), _CHUNK_TEXTS):
            rows = repeats[at : at + _CHUNK_TEXTS]
            vectors[rows] = vectors[sources[rows]]
        return vectors
