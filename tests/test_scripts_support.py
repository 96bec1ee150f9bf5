"""Small conversations in fifteen languages."""

import random
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Language:
    roles: list[str]
    headers: list[str]
    courtesies: list[str]
    reasons: list[list[str]]

    def chats(self, count, seed=0):
        """Each is the number of its reason, and its speakers with what they say."""
        rng = random.Random(seed)
        greeting, welcome, wait, thanks = self.courtesies
        for number in range(count):
            reason = number % len(self.reasons)
            _, *requests, answer = self.reasons[reason]
            said = [greeting, welcome, rng.choice(requests), wait, rng.choice(requests), answer]
            turns = zip(["customer", "agent"] * 4, [*said, thanks], strict=False)
            yield reason, list(turns)[rng.choice([0, 0, 1, 2]) :]


def _languages():
    text = Path(__file__).with_name("scripts_corpora.txt").read_text("utf-8")
    for block in text.split("\n[")[1:]:
        labels, courtesies, *reasons = (line.split("|") for line in block[4:].strip().split("\n"))
        yield block[:2], Language(labels[:2], labels[2:], courtesies, reasons)


LANGUAGES = dict(_languages())
