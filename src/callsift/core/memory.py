"""Keeping the process small."""

import ctypes
import sys


def give_back() -> None:
    """Returns freed memory, which glibc would keep for the threads that used it, to the system."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
