"""How many planted details masking catches, how many ordinary words it takes, and how fast it is.

python benchmarks/masking.py independent [--misses]
python benchmarks/masking.py recall [--held-out] [--misses]
python benchmarks/masking.py needless
python benchmarks/masking.py speed
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median

import independent
import numpy as np
import polars as pl
from corpora import Record, load, sample
from planting import NAMES, Detail, plant, words
from tables import hardware, table

from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, Corpus
from callsift.labelling import mask
from callsift.privacy import Masker

HERE = Path(__file__).parent
DIALOGS = ("abcd", "star")
PLAIN = ("multiwoz", "banking77", "clinc150", "xsid")
# The people whom ABCD's and STAR's scenarios name again and again.
CAST = """albert sanders alessandro phoenix chloe zhang crystal minh david williams joseph banter
joyce wu norman bouchard rodriguez domingo sanya afzal alexis angela ben john johnson mark morgan"""


def as_corpus(records: list[Record]) -> Corpus:
    turns = [
        (row, turn.get("speaker"), turn["text"], None, None)
        for row, record in enumerate(records)
        for turn in record.get("turns", [record])
    ]
    ids = [(str(row), None, None) for row in range(len(records))]
    return Corpus(
        pl.DataFrame(ids, CONVERSATION_SCHEMA, orient="row"),
        pl.DataFrame(turns, TURN_SCHEMA, orient="row"),
        pl.DataFrame(),
    )


def left_over(detail: Detail, raw: str, masked: str) -> Counter[str]:
    """The detail's words that are still there, beyond those that the carrier has too."""
    own = words(detail.text)
    return (words(masked) - (words(raw) - own)) & own


def recall(data: Path, held_out: bool, show_misses: bool) -> str:
    templates = "held_out" if held_out else "development"
    caught, carrier = defaultdict(list), Counter()
    for seed, name in enumerate(DIALOGS, 100 * held_out):
        records, details = plant(load(data / f"{name}.jsonl.gz"), templates, seed)
        corpus = as_corpus(records)
        texts = corpus.turns["text"], mask(Masker.fit(corpus), corpus).turns["text"]
        exchanges = {}
        for detail in details:
            start = int(corpus.offsets[detail.conversation]) + detail.turns.start
            raw, masked = (" || ".join(text[start : start + len(detail.turns)]) for text in texts)
            whole = not left_over(detail, raw, masked)
            if show_misses and not whole:
                print(f"{detail.kind}: {raw}  ->  {masked}")
            group = "names" if detail.kind in NAMES else "structured"
            case = "lower case" if detail.lower else "as written"
            origin = "English locales" if detail.english else "other locales"
            for row in ("all", case, origin, f"kind: {detail.kind}"):
                caught[group, row].append(whole)
            around, _ = exchanges.get(detail.conversation, (words(raw), None))
            exchanges[detail.conversation] = around - words(detail.text), words(masked)
        for around, kept in exchanges.values():
            carrier.update(all=around.total(), lost=(around - kept).total())
    rows = [[*key, f"{len(hits):,}", f"{mean(hits):.1%}"] for key, hits in sorted(caught.items())]
    note = (
        "A detail counts only if none of its words is left. "
        f"Of the words around the details, {carrier['lost'] / carrier['all']:.2%} were masked."
    )
    return table(f"Recall, {templates}", note, ["Details", "Which", "Planted", "Masked"], rows)


def independent_recall(data: Path, show_misses: bool) -> str:
    dialogs = [sample(load(data / f"{name}.jsonl.gz"), 2000) for name in DIALOGS]
    rows = []
    for part, lines in independent.carriers().items():
        caught = defaultdict(list)
        for seed, records in enumerate(dialogs, 1):
            planted, details = independent.plant(records, lines, seed)
            corpus = as_corpus(planted)
            masked = mask(Masker.fit(corpus), corpus).turns["text"].to_list()
            for detail in details:
                leaks = independent.leaks(detail, masked[detail["row"]])
                caught["names" if detail["slot"] in independent.NAMES else "structured"].append(
                    not leaks
                )
                if leaks and show_misses and part != "half B":
                    print(f"{detail['carrier']}  ->  {masked[detail['row']]!r}")
        rows += [
            [part, group, f"{len(hits):,}", f"{mean(hits):.1%}"]
            for group, hits in sorted(caught.items())
        ]
    note = "A detail counts only if none of its words is left."
    return table("Recall, independent", note, ["Part", "Details", "Planted", "Masked"], rows)


def needless(data: Path) -> str:
    rows = []
    for name in DIALOGS + PLAIN:
        corpus = as_corpus(load(data / f"{name}.jsonl.gz"))
        raw, kept = (_ordinary_words(it) for it in (corpus, mask(Masker.fit(corpus), corpus)))
        lost = raw - kept
        commonest = ", ".join(word for word, _ in lost.most_common(12))
        rows.append([name, f"{lost.total() / raw.total():.2%}", commonest])
    note = "With nothing planted. An upper bound: the sets' rarer names and addresses count too."
    return table("Words masked", note, ["Set", "Masked", "Most often"], rows)


def _ordinary_words(corpus: Corpus) -> Counter[str]:
    """All words of letters alone, but for those in emails and the names that the sets reuse."""
    found = words(re.sub(r"\w+@[\w.]+", " ", " ".join(corpus.turns["text"])))
    cast = words(CAST)
    return Counter({word: n for word, n in found.items() if word.isalpha() and word not in cast})


def speed(data: Path) -> str:
    rows = []
    for name in (*DIALOGS, "multiwoz"):
        corpus = as_corpus(load(data / f"{name}.jsonl.gz"))
        masker = Masker.fit(corpus)
        large = corpus.take(np.arange(len(corpus) * 400_000 // corpus.turns.height) % len(corpus))
        whole = median(_seconds(masker, large, batched=True) for _ in range(3))
        one = median(_seconds(masker, corpus.take(np.array([row]))) for row in range(200))
        rows.append([name, f"{large.turns.height / whole:,.0f}", f"{one * 1000:.1f}"])
    return table("Speed", hardware(), ["Set", "Turns a second", "One conversation, ms"], rows)


def _seconds(masker: Masker, corpus: Corpus, batched: bool = False) -> float:
    start = time.perf_counter()
    mask(masker, corpus) if batched else masker.mask(corpus)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["independent", "recall", "needless", "speed"])
    parser.add_argument("--data", type=Path, default=HERE.resolve().parents[1] / "shared" / "data")
    parser.add_argument("--held-out", action="store_true", help="the set not to tune on")
    parser.add_argument("--misses", action="store_true", help="print each detail that got through")
    given = parser.parse_args()
    if given.part == "independent":
        print(independent_recall(given.data, given.misses))
    elif given.part == "recall":
        print(recall(given.data, given.held_out, given.misses))
    else:
        print({"needless": needless, "speed": speed}[given.part](given.data))
