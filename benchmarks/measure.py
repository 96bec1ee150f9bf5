"""The wall time and peak memory of a whole process. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

# A child's peak starts at the size of the process that forked it. This one holds the data sets,
# so a bare interpreter does the forking.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[
    (os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""
_UNITS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Usage:
    seconds: float
    mib: float


def measure(*command: object, online: bool = False) -> Usage:
    """Runs with an empty vector cache and, unless `online`, without asking the hub for updates."""
    words = [str(word) for word in command]
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"CALLSIFT_CACHE": cache} | ({} if online else {"HF_HUB_OFFLINE": "1"})
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _LAUNCHER, *words],
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
    if done.returncode:
        raise SystemExit(f"{done.stderr[-3000:]}\nThis failed: {' '.join(words)}")
    seconds, peak = map(float, done.stdout.split())
    return Usage(seconds, peak / _UNITS_PER_MIB)


def middle(usages: Sequence[Usage]) -> Usage:
    return Usage(median(run.seconds for run in usages), median(run.mib for run in usages))


def new_folder(parent: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=parent))
