"""Starting from codes, emerging reasons, and the time to label one conversation.

python benchmarks/revising.py ../shared/data [--only start|emerging|rare|speed]
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

import polars as pl
from corpora import Record, load
from large import corpus
from tables import table

import callsift

GIVEN, MIXED_IN = 5, 0.03
PERIOD = 40_000  # conversations; larger periods give no wider a sample
RARE = {
    "multiwoz": {"bank_fraud_report": 0.002, "weather": 0.003, "recover_password": 0.005},
    "star": {"bank_fraud_report": 0.002, "trivia": 0.002, "weather": 0.003, "hotel_book": 0.005},
    "abcd": {"recover_password": 0.002, "weather": 0.002, "manage_cancel": 0.005},
}


def with_codes(records: list[Record], seed: int, labels: set[str]) -> list[Record]:
    by_label = defaultdict(list)
    for record in random.Random(seed).sample(records, len(records)):
        by_label[record["labels"][0]].append(record["id"])
    coded = {key for label in labels for key in by_label[label][:GIVEN]}
    return [
        {"id": one["id"], "turns": one["turns"], "code": one["labels"][0] * (one["id"] in coded)}
        for one in records
    ]


def start(data: Path) -> str:
    records = load(data / "abcd.jsonl.gz")
    labels = sorted({record["labels"][0] for record in records})
    rows = []
    for name, count in (("Every class", len(labels)), ("Half of the classes", len(labels) // 2)):
        runs = []
        for seed in range(3):
            coded = with_codes(records, seed, set(random.Random(seed).sample(labels, count)))
            analysis = callsift.analyze(coded, start_from="code", seed=seed)
            rest = [one for one, given in zip(records, coded, strict=True) if not given["code"]]
            every, others = (callsift.evaluate(analysis, truth) for truth in (records, rest))
            runs.append((every.acc, every.nmi, others.acc, every.reasons))
        *scores, reasons = map(mean, zip(*runs, strict=True))
        rows.append([name, *(f"{score:.3f}" for score in scores), f"{reasons:.0f}"])
    head = ["Codes for", "ACC", "NMI", "ACC without the coded ones", "Reasons"]
    return table("Starting from codes", f"ABCD, {GIVEN} conversations a class.", head, rows)


def periods(records: list[Record], task: str | None, seed: int) -> tuple[list[Record], ...]:
    shuffled = random.Random(seed).sample(records, len(records))
    known = [record for record in shuffled if task not in record["labels"]]
    cut = 2 * len(known) // 3
    count = round((len(known) - cut) * MIXED_IN / (1 - MIXED_IN))
    return known[:cut], known[cut:], [one for one in shuffled if task in one["labels"]][:count]


def emerging_sets(earlier: callsift.Analysis, after: list[Record] | Path) -> list[set[str]]:
    later = callsift.assign(earlier, after)
    return [
        set(later.assignments.filter(reason_id=key)["conversation_id"])
        for key in later.reasons.filter(status="emerging")["reason_id"]
    ]


def best_match(found: list[set[str]], new: set[str]) -> list[str]:
    """Precision, recall and F1."""
    best = max(found, key=lambda members: len(members & new), default=set())
    hits = len(best & new)
    figures = (hits / max(len(best), 1), hits / len(new), 2 * hits / (len(best) + len(new)))
    return [f"{figure:.2f}" for figure in figures]


def false_ones(found: list[set[str]], new: set[str]) -> int:
    return sum(2 * len(one & new) < len(one) for one in found)


def emerging(data: Path) -> str:
    records, rows = load(data / "star.jsonl.gz"), []
    for task in sorted({label for record in records for label in record["labels"]}):
        before, after, mixed = periods(records, task, 0)
        found = emerging_sets(callsift.analyze(before), after + mixed)
        new = {record["id"] for record in mixed}
        rows.append([task, *best_match(found, new), str(len(found)), str(false_ones(found, new))])
    found = sum(float(row[3]) > 0.5 for row in rows)
    alarms = {
        name: [
            len(emerging_sets(callsift.analyze(before), after))
            for before, after, _ in (periods(dialogs, None, seed) for seed in range(3))
        ]
        for name in ("star", "abcd", "multiwoz")
        for dialogs in [load(data / f"{name}.jsonl.gz")]
    }
    note = f"F1 above 0.5 for {found} of {len(rows)}. Emerging with nothing new: {alarms}."
    head = ["Task left out", "Precision", "Recall", "F1", "Emerging", "False"]
    return table("Emerging reasons", note, head, rows)


def rare(data: Path) -> str:
    def grown(name: str, shares: dict[str, float], seed: int) -> pl.DataFrame:
        records = pl.concat(corpus.generate(corpus.sources([name], shares, data), PERIOD, seed))
        records.drop("labels").write_ndjson(path)
        return records.select("id", pl.col("labels").list.first())

    rows, false = [], {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "period.jsonl")
        for name, shares in RARE.items():
            grown(name, dict.fromkeys(shares, 0), 11)
            earlier = callsift.analyze(path)
            grown(name, dict.fromkeys(shares, 0), 12)
            alarms = len(emerging_sets(earlier, path))
            truth = grown(name, shares, 13)
            found = emerging_sets(earlier, path)
            new = {label: set(truth.filter(labels=label)["id"]) for label in shares}
            rows += [[name, it, f"{shares[it]:.1%}", *best_match(found, new[it])] for it in shares]
            false[name] = false_ones(found, set().union(*new.values())), alarms
    note = f"{PERIOD:,} conversations a period. False ones, with and without new reasons: {false}."
    head = ["Grown from", "New reason", "Share", "Precision", "Recall", "F1"]
    return table("Rare emerging reasons", note, head, rows)


def speed(data: Path) -> str:
    records, rows = load(data / "abcd.jsonl.gz"), []
    with tempfile.TemporaryDirectory() as parent:
        began = time.perf_counter()
        folder = callsift.analyze(records).save(Path(parent) / "result")
        fit = time.perf_counter() - began
        for edit in (
            {"rename": "r1", "to": "Renamed"},
            {"split": "r1"},
            {"add": "Warranty", "examples": ["Do the boots come with a warranty?"]},
        ):
            began = time.perf_counter()
            callsift.edit(folder, [edit])
            edited = time.perf_counter() - began
            model, times = callsift.load_model(folder), []
            for record in records[:300]:
                began = time.perf_counter()
                model.label({"turns": record["turns"]})
                times.append(time.perf_counter() - began)
            rows.append(
                [
                    next(iter(edit)),
                    f"{edited:.2f}",
                    f"{edited / fit:.2f}x",
                    f"{1000 * median(times):.1f}",
                ]
            )
    head = ["Edit", "Seconds", "Time / a new fit's", "Then one conversation, ms"]
    return table("Edits and single labels", "ABCD, one edit after another.", head, rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, emerging, rare, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    given = parser.parse_args()
    for part in [parts[given.only]] if given.only else parts.values():
        print(part(given.data), end="\n\n", flush=True)
