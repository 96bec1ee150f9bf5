"""How often roles are inferred rightly, and how fast a million turns are read.

python benchmarks/reading.py roles
python benchmarks/reading.py speed
"""

import argparse
import codecs
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import mean

import polars as pl
from corpora import SETS, Record, load, save
from tables import hardware, table

from callsift.read import read

SEEDS, FEW, SAMPLED, MOST_DROPPED = (0, 1, 2), 20, 200, 3


def accuracy(
    records: list[Record], seed: int, size: int | None, change: Callable[[str], str]
) -> float:
    """Of turns, with labels shuffled in each conversation and its opening dropped at random."""
    chance, hidden, truth = random.Random(seed), [], []
    for record in chance.sample(records, SAMPLED) if size else records:
        labels = dict(zip(("agent", "customer"), chance.sample(range(2), 2), strict=True))
        turns = record["turns"][chance.randint(0, MOST_DROPPED) :]
        turns = [turn for turn in turns if turn["text"].strip()]
        truth += [turn["speaker"] for turn in turns]
        said = [
            {"speaker": f"speaker {labels[it['speaker']]}", "text": change(it["text"])}
            for it in turns
        ]
        hidden.append({"turns": said})
    step = size or len(hidden)
    corpora = [read(hidden[at : at + step]).corpus for at in range(0, len(hidden), step)]
    found = pl.concat(
        batch.turns["speaker"] for corpus in corpora for batch in corpus.batches(10**6)
    ).cast(pl.String)
    return found.eq_missing(pl.Series(truth)).mean()


def roles(data: Path) -> str:
    cipher = partial(codecs.encode, encoding="rot13")
    trials = {
        "Whole set": (None, str),
        "No English cues": (None, cipher),
        f"{FEW} conversations": (FEW, str),
        "One conversation": (1, str),
    }
    rows = []
    for name in SETS:
        records = load(data / f"{name}.jsonl.gz")
        scores = (
            mean(accuracy(records, seed, *trial) for seed in SEEDS) for trial in trials.values()
        )
        rows.append([name, *(f"{score:.2%}" for score in scores)])
    return table("Roles", "Share of turns, mean of three seeds.", ["Set", *trials], rows)


def exports(data: Path, count: int, folder: Path) -> Iterator[tuple[str, Path]]:
    """MultiWOZ over and over, with a time for each turn, in the usual shapes."""
    records, total = [], 0
    for number, record in enumerate(cycle(load(data / "multiwoz.jsonl.gz"))):
        if total >= count:
            break
        turns = [
            it | {"text": " ".join(it["text"].split())} for it in record["turns"][: count - total]
        ]
        records.append({"id": f"c{number}", "queue": record["labels"][0], "turns": turns})
        total += len(turns)
    yield "JSON Lines", save(records, folder / "canonical.jsonl")
    keys = {"speaker": "from", "text": "body"}
    messages = [
        {
            "id": it["id"],
            "messages": [{keys[name]: turn[name] for name in keys} for turn in it["turns"]],
        }
        for it in records
    ]
    yield "JSON Lines, home-made", save(messages, folder / "messages.jsonl")

    number, speaker = pl.int_range(pl.len()), pl.col("speaker")
    rows = pl.read_ndjson(folder / "canonical.jsonl").explode("turns").unnest("turns")
    rows = rows.with_columns(
        timestamp=pl.from_epoch(1_740_000_000 + 7 * number).dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
        turn=number.over("id"),
    )
    rows.write_csv(folder / "rows.csv")
    yield "CSV, a row for each turn", folder / "rows.csv"
    rows.write_parquet(folder / "rows.parquet")
    yield "Parquet, a row for each turn", folder / "rows.parquet"
    nameless = pl.format("speaker {}", ((speaker == "agent") + pl.col("id").rle_id()) % 2)
    rows.with_columns(speaker=nameless).write_csv(folder / "nameless.csv")
    yield "CSV, roles inferred", folder / "nameless.csv"
    line = pl.format(
        "({}) {}: {}", pl.col("timestamp").str.slice(11, 8), speaker.str.to_titlecase(), "text"
    )
    cells = rows.group_by("id", "queue", maintain_order=True).agg(transcript=line.str.join("\n"))
    cells.write_csv(folder / "cells.csv")
    yield "CSV, transcript cells", folder / "cells.csv"


def bare_load(path: Path) -> object:
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    return (
        pl.read_parquet(path)
        if path.suffix == ".parquet"
        else pl.read_csv(path, infer_schema=False)
    )


def timed(job: Callable[[Path], object], path: Path) -> tuple[float, float, object]:
    wall, cpu = time.perf_counter(), time.process_time()
    result = job(path)
    return time.perf_counter() - wall, time.process_time() - cpu, result


def speed(data: Path, count: int, repeats: int) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, path in exports(data, count, Path(folder)):
            bare = min(timed(bare_load, path)[0] for _ in range(repeats))
            runs = [timed(lambda path: read(path).corpus.turn_count, path) for _ in range(repeats)]
            wall, cpu, turns = min(runs)
            rows.append([name, f"{turns:,}", f"{wall:.1f}", f"{cpu:.1f}", f"{wall / bare:.1f}x"])
    note = f"Best of {repeats}. A bare load is by Polars, or json for JSON Lines. {hardware()}."
    return table(
        "Reading speed",
        note,
        ["Export", "Turns", "Seconds", "CPU seconds", "Time / bare load's"],
        rows,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=("roles", "speed"))
    parser.add_argument(
        "--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data"
    )
    parser.add_argument("--turns", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    given = parser.parse_args()
    print(
        roles(given.data)
        if given.part == "roles"
        else speed(given.data, given.turns, given.repeats)
    )
