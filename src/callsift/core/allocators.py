"""Asking the memory allocators to reuse what one stage frees for the next."""

import ctypes
import os
import sys
from typing import Any

from callsift.core.threads import cores

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def share_freed_memory() -> None:
    """Each thread would keep a heap of its own. For a program, before it imports Polars."""
    heaps = max(cores() // 2, 1)
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"muzzy_decay_ms:0,narenas:{heaps}")
    if mallopt := _of_glibc("mallopt"):
        mallopt(_ARENA_MAX, heaps)
        mallopt(_MMAP_THRESHOLD, 4 << 20)
        mallopt(_TRIM_THRESHOLD, 16 << 20)


def give_back() -> None:
    """Returns what glibc has kept of a large stage to the system, as Polars cannot reuse it."""
    if trim := _of_glibc("malloc_trim"):
        trim(0)


def _of_glibc(name: str) -> Any:
    return getattr(ctypes.CDLL(None), name, None) if sys.platform == "linux" else None
