"""Where callsift keeps what it can make again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    folder = os.environ.get("CALLSIFT_CACHE") or platformdirs.user_cache_dir("callsift")
    return Path(folder).expanduser()
