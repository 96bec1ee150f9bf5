"""The labelled sets, and variants of them that look more like other real exports."""

import gzip
import json
import random
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SETS = ("multiwoz", "star", "abcd")
SMALL, SPLICED, REQUEST_WORDS = 300, 2000, 6


def load(path: Path) -> list[Record]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def save(records: list[Record], path: Path) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def sample(records: list[Record], most: int | None) -> list[Record]:
    return records if not most or most >= len(records) else random.Random(0).sample(records, most)


def variants(sets: Mapping[str, Path]) -> Iterator[tuple[str, list[Record]]]:
    for name, path in sets.items():
        records = load(path)
        if name == "star":
            yield "star, two-turn threads", _requests(records, 2)
            yield "star, changing subjects", _spliced(records)
        if name != "multiwoz":
            yield f"{name}, customer only", _customer_only(records)
        # Only exact labels are scored, so others would leave few to score.
        exact = [record for record in records if record.get("exact", True)]
        yield f"{name}, small sample", sample(exact, SMALL)
    with resources.as_file(resources.files("callsift") / "demo_chats.jsonl") as path:
        yield "demo chats (model-labelled)", load(path)


def _requests(records: list[Record], length: int) -> list[Record]:
    """Of each single-task dialog, `length` turns from the customer's first full sentence on."""
    found = []
    for record in records:
        turns = record["turns"]
        starts = [
            at
            for at, turn in enumerate(turns)
            if turn["speaker"] == "customer" and len(turn["text"].split()) >= REQUEST_WORDS
        ]
        if len(record["labels"]) == 1 and starts and starts[0] + 1 < len(turns):
            found.append(record | {"turns": turns[starts[0] : starts[0] + length]})
    return found


def _spliced(records: list[Record]) -> list[Record]:
    """Three to five requests in a row, each for another task and two or three turns long."""
    chance, requests = random.Random(0), _requests(records, 3)
    spliced = []
    for number in range(SPLICED):
        size = chance.randint(3, 5)
        parts = chance.sample(requests, size)
        while len({part["labels"][0] for part in parts}) < size:
            parts = chance.sample(requests, size)
        # Times from different dialogs would be out of order.
        turns = [
            {"speaker": turn["speaker"], "text": turn["text"]}
            for part in parts
            for turn in part["turns"][: chance.randint(2, 3)]
        ]
        labels = [part["labels"][0] for part in parts]
        spliced.append({"id": f"spliced-{number}", "labels": labels, "turns": turns})
    return spliced


def _customer_only(records: list[Record]) -> list[Record]:
    return [
        record | {"turns": turns}
        for record in records
        if (turns := [turn for turn in record["turns"] if turn["speaker"] == "customer"])
    ]
