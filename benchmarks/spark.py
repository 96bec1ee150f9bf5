"""Times `callsift.spark.analyze` at two sizes, and estimates 100 million conversations from them.

    python benchmarks/spark.py

The cluster is on this machine, with an executor process for each core. The difference between the
sizes is the work that grows with the input. One machine then labels the larger input with the same
model, as a peer and as a check of the totals.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from pyspark.sql import SparkSession
from tables import hardware, table

import callsift
import callsift.spark
from callsift.core.threads import cores

ESTIMATED, CLUSTERS = 100_000_000, (64, 256, 1024)
_WARM_UP = 2_000


@dataclass(frozen=True)
class Run:
    conversations: int
    turns: int
    seconds: float
    fitting: float  # of those, on the driver alone
    labelling: float
    cached_bytes: int

    @property
    def shared(self) -> float:
        return self.seconds - self.fitting


def made(conversations: int, work: Path) -> Path:
    """A row for each turn, in order of time."""
    rows, path = work / "turns.csv", work / f"{conversations}.parquet"
    maker = Path(__file__).parent / "large" / "corpus.py"
    subprocess.run([sys.executable, maker, str(conversations), rows], stdout=sys.stderr, check=True)
    pl.scan_csv(rows, try_parse_dates=True).sink_parquet(path, row_group_size=100_000)
    rows.unlink()
    return path


def timed(session: SparkSession, path: Path, saved: Path) -> Run:
    frame, starts = session.read.parquet(str(path)), {}

    def note(stage: str) -> None:
        starts.setdefault(stage.partition(":")[0], time.perf_counter())

    result = callsift.spark.analyze(frame, cost_per_hour=30, progress=note)
    result.save(saved)
    end = time.perf_counter()
    begin, fitting, labelling, finishing = starts.values()
    cached = session.sparkContext._jsc.sc().getRDDStorageInfo()
    run = Run(
        result.conversations.count(),
        result.turns.count(),
        end - begin,
        labelling - fitting + end - finishing,
        finishing - labelling,
        sum(it.memSize() + it.diskSize() for it in cached),
    )
    result.unpersist()
    return run


def cluster(work: Path) -> SparkSession:
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_WORKER_DIR=str(work / "executors"),
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.sql.shuffle.partitions": str(4 * cores()),
    }
    master = f"local-cluster[{cores()},1,1024]"
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()


def report(small: Run, large: Run, local_seconds: float) -> str:
    more = large.conversations - small.conversations
    core_seconds = (large.shared - small.shared) * cores() / more  # for each conversation
    length = large.turns / large.conversations
    rows = [
        [
            f"{run.conversations:,}",
            f"{run.turns:,}",
            *(f"{seconds:.0f}" for seconds in (run.seconds, run.fitting, run.labelling)),
            f"{run.turns / run.labelling / cores():,.0f}",
        ]
        for run in (small, large)
    ]
    head = ["Conversations", "Turns", "Seconds", "On the driver", "Labelling", "Turns/s a core"]
    peer = (
        f"{hardware()}. One machine's `assign` takes {local_seconds:.0f} s for the larger input, "
        f"and gives the same totals. Spark's labelling takes {large.labelling / local_seconds:.1f} "
        "times as long."
    )
    fixed = large.seconds - core_seconds * large.conversations / cores()
    estimates = [
        [f"{count:,}", f"{(fixed + core_seconds * ESTIMATED / count) / 60:,.0f}"]
        for count in CLUSTERS
    ]
    rate = (
        f"Each further turn is sampled from, read, masked, labelled and added up at "
        f"{length / core_seconds:,.0f} a second and core. So {ESTIMATED:,} conversations of "
        f"{length:.0f} turns take {core_seconds * ESTIMATED / 3600:,.0f} core-hours, and "
        f"{large.cached_bytes * ESTIMATED / large.conversations / 2**30:,.0f} GiB of cache."
    )
    return "\n\n".join(
        [
            table("Measured", peer, head, rows),
            table("Estimated", rate, ["Cores", "Minutes"], estimates),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", nargs=2, type=int, default=(100_000, 500_000), metavar="N")
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        paths, saved = [made(size, work) for size in (_WARM_UP, *sizes)], work / "result"
        session = cluster(work)
        _, small, large = (timed(session, path, saved) for path in paths)
        session.stop()
        start = time.perf_counter()
        local = callsift.assign(saved / "model", paths[-1]).reasons
        local_seconds = time.perf_counter() - start
        totals = ["reason_id", "conversations", "share", "handle_minutes", "cost"]
        ours = pl.read_csv(saved / "reasons.csv").select(totals)
        if not ours.equals(local.select(totals)):
            raise SystemExit(f"Spark's totals are not one machine's:\n{ours}\n{local[totals]}")
    print(report(small, large, local_seconds))


if __name__ == "__main__":
    main()
