"""Times whole runs on large corpora, and tomotopy beside them. Prints the table as Markdown."""

import argparse
import sys
import tempfile
from pathlib import Path

import polars as pl

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "benchmarks"))

import corpus  # noqa: E402
import programs  # noqa: E402
import tables  # noqa: E402
from measure import measure, new_folder  # noqa: E402

import callsift  # noqa: E402

HEAD = ["Conversations", "Job", "Seconds", "Turns a second", "Peak MiB", "Micro F1", "Labels found"]
_COMPARED = 100_000


def made(size: int, seed: int, folder: Path) -> Path:
    path = folder / f"{size}-{seed}.jsonl.gz"
    if not path.exists():
        sources = corpus.sources(["multiwoz"], corpus.RARE)
        print(corpus.write(corpus.generate(sources, size, seed), path), flush=True)
    return path


def rows_of(size: int, corpora: Path, work: Path, peers: Path | None) -> list[list[str]]:
    first, second = (made(size, seed, corpora) for seed in (0, 1))
    fitted, assigned = (new_folder(work) / "result" for _ in range(2))
    jobs = {
        "analyze": (("analyze", first, "-o", fitted), fitted, first),
        "assign": (("assign", fitted, second, "-o", assigned), assigned, second),
    }
    rows, usages = [], {}
    for job, (words, result, truth) in jobs.items():
        usage = usages[job] = measure(*programs.CALLSIFT, *words)
        turns = pl.scan_parquet(result / "turns.parquet").select(pl.len()).collect().item()
        scores = callsift.evaluate(result, truth)
        speed = [f"{usage.seconds:.0f}", f"{turns / usage.seconds:,.0f}", f"{usage.mib:,.0f}"]
        found = f"{scores.labels_found} of {scores.labels}"
        rows.append([f"{size:,}", f"`{job}`", *speed, f"{scores.micro_f1:.3f}", found])
        print(tables.line(rows[-1]), file=sys.stderr, flush=True)
    if peers and size == _COMPARED:
        out = work / "peer.csv"
        usage = measure(peers, programs.LDA, "tomotopy", first, out, scores.labels)
        ratio = f"{usage.seconds:.0f} ({usage.seconds / usages['analyze'].seconds:.1f}x)"
        rows.append([f"{size:,}", "tomotopy", ratio, "-", f"{usage.mib:,.0f}", "-", "-"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", default=[_COMPARED, 1_000_000], metavar="N")
    add("--keep", type=Path, metavar="DIR", help="keep the corpora here, and reuse those found")
    add("--peers-env", type=Path, default=programs.HERE / ".venv-peers", metavar="DIR")
    add("--no-peers", action="store_true")
    options = parser.parse_args()
    peers = None if options.no_peers else programs.prepare_peers(options.peers_env)
    with tempfile.TemporaryDirectory() as work:
        corpora = options.keep or Path(work)
        measure(*programs.CALLSIFT, "demo", "-o", Path(work, "demo"), online=True)
        rows = [row for size in options.sizes for row in rows_of(size, corpora, Path(work), peers)]
    print(tables.table("Large corpora", tables.hardware(), HEAD, rows))


if __name__ == "__main__":
    main()
