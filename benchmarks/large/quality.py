"""What sampling costs on a large corpus, and whether reasons with 0.2% of it are found.

    python benchmarks/large/quality.py

Clustering takes memory by the square of the segments, so no fit can cluster a whole large corpus.
Two fits stand in for that: one with no cap on a part of it, and one on the dialogs it grew from.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from corpus import DATA, generate, sources

from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, Corpus
from callsift.core.progress import quiet
from callsift.core.result import OTHER, OTHER_ID
from callsift.encode import open_encoder
from callsift.labelling import label
from callsift.options.topics import TopicOptions
from callsift.pipeline.samples import sample_turns
from callsift.privacy import Masker
from callsift.reasons import Fitting
from callsift.reasons.context import METHOD
from callsift.reasons.context.fitting import fit
from callsift.reasons.context.model import ContextModel
from callsift.scores import Scores, score
from callsift.scores.scoring import FOUND_ABOVE_F1

SHARE = 0.002
# The set, whether dialogs are spliced, and the labels that are made rare.
CASES = {
    "MultiWOZ": ("multiwoz", True, "police hospital weather doctor_schedule shipping_issue"),
    "STAR": ("star", True, "trivia party_rsvp ride_change doctor_followup bank_balance"),
    "ABCD, edited copies": ("abcd", False, "reset_2fa shopping_cart boots weather police"),
}


def as_corpus(table: pl.DataFrame) -> Corpus:
    ids = pl.DataFrame({"id": np.arange(len(table)).astype(str)})
    turns = table.select("turns").with_row_index("conversation").explode("turns").unnest("turns")
    conversations, turns = (
        pl.concat([pl.DataFrame(schema=schema), rows], how="diagonal_relaxed").cast(schema)
        for schema, rows in ((CONVERSATION_SCHEMA, ids), (TURN_SCHEMA, turns))
    )
    return Corpus(conversations, turns, pl.DataFrame())


def fits(whole: Corpus, source: Corpus, part: int, seed: int) -> Iterator[tuple[str, ContextModel]]:
    def sample(corpus: Corpus, conversations: int) -> Corpus:
        return corpus.take(corpus.sample_rows(sample_turns(corpus, conversations), seed))

    usual = METHOD.sample_conversations
    job = Fitting(
        sample(whole, usual), open_encoder(None), None, seed, TopicOptions(), quiet, whole
    )
    yield "Default", METHOD.fit(job)
    yield "Fair sample alone", fit(job)
    yield f"No cap, on {part:,}", fit(replace(job, sample=sample(whole, part)), sys.maxsize)
    yield "On the source dialogs", fit(replace(job, sample=sample(source, usual)))


def scored(model: ContextModel, corpus: Corpus, truth: pl.DataFrame) -> Scores:
    reason = pl.col("reason")
    shares = label(model, corpus).shares
    assignments = shares.select(
        conversation_id=corpus.conversations["id"].gather(shares["conversation"]),
        reason_id=reason.cast(pl.String).replace(str(OTHER), OTHER_ID),
        share="share",
    )
    reasons = pl.DataFrame({"theme_id": model.themes}).with_row_index("reason_id").cast(pl.String)
    return score(assignments, reasons, truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--conversations", type=int, default=100_000)
    parser.add_argument("--scored", type=int, default=30_000)
    parser.add_argument("--uncapped", type=int, default=6_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--data", type=Path, default=DATA)
    given = parser.parse_args()
    print("| Grown from | Fit | Micro F1 | One-to-one F1 | Reasons | Rare found | Missed |")
    print("|---|---|---|---|---|---|---|")
    for case, (name, spliced, listed) in CASES.items():
        rare, results = listed.split(), defaultdict(list)
        table = sources([name], dict.fromkeys(rare, SHARE), given.data)
        grown = pl.concat(generate(table, given.conversations, 0, spliced))
        whole = as_corpus(grown)
        truth = whole.conversations.select("id", grown["labels"])
        masker = Masker.fit(whole)
        whole, source = masker.mask(whole), masker.mask(as_corpus(table))
        tried = whole.take(np.arange(min(given.scored, len(whole))))
        for seed in range(given.seeds):
            for title, model in fits(whole, source, given.uncapped, seed):
                results[title].append(scored(model, tried, truth))
        for title, runs in results.items():
            micro, matched, count = np.mean(
                [(it.micro_f1, it.one_to_one_f1, it.reasons) for it in runs], axis=0
            )
            missed = [one for it in runs for one in rare if it.label_f1[one] <= FOUND_ABOVE_F1]
            total = len(rare) * len(runs)
            names = ", ".join(sorted(set(missed))) if title == "Default" else ""
            print(
                f"| {case} | {title} | {micro:.3f} | {matched:.3f} | {count:.0f} "
                f"| {total - len(missed)} of {total} | {names} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
