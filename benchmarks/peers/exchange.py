"""What the peers read and write. Only the standard library, so it adds nothing to their time."""

import csv
import gzip
import json
from collections.abc import Iterable
from pathlib import Path


def read_dialogs(path: str) -> dict[str, str]:
    """Each conversation's turns as one text, by id."""
    opener = gzip.open if path.endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8") as file:
        return {
            record["id"]: " ".join(turn["text"] for turn in record["turns"])
            for record in map(json.loads, file)
        }


def write_shares(path: str, rows: Iterable[tuple[str, int, float]]) -> None:
    """Rows of conversation, topic and share. The topic -1 holds the outliers."""
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("conversation_id", "reason_id", "share"), *rows])


def read_topics(path: str) -> list[int]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [int(row["reason_id"]) for row in csv.DictReader(file)]
