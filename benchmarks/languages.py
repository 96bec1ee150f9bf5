"""Prints the tables of docs/languages.md."""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from concepts import fits, part
from corpora import Record, load, sample
from languages_translated import translated
from platformdirs import user_cache_path
from programs import HERE, SEEDS
from tables import table

import callsift
from callsift.concept_result import Concepts
from callsift.scores.clustering import cluster_scores

STAR_DIALOGS, SIZEABLE = 1600, 20
# The share of the dialogs that is put into each language.
MIXES = {
    "English": {},
    "A tenth German": {"German": 0.1},
    "Half German": {"German": 0.5},
    "A third each German, French": {"German": 1 / 3, "French": 1 / 3},
    "All German": {"German": 1},
}


def column(records: list[Record], name: str) -> list[str]:
    return [record[name] for record in records]


def means(runs: list[list[float]]) -> list[str]:
    return [f"{mean(values):.3f}" for values in zip(*runs, strict=True)]


def sentences(xsid: list[Record]) -> str:
    test = part(xsid, "test")
    sets = {
        code: [it for it in test if it["lang"] == code] for code in sorted({*column(test, "lang")})
    }
    japanese = set(column(sets["ja"], "label"))
    sets["en, the labels of ja"] = [it for it in sets["en"] if it["label"] in japanese]
    rows = []
    for name, records in (sets | {"All": test}).items():
        runs = []
        for result in fits(records, given=True):
            found = result.sentences["concept_id"].to_list()
            scores, language = (
                cluster_scores(column(records, it), found) for it in ("label", "lang")
            )
            runs.append([scores.acc, scores.nmi, language.nmi])
        cells = means(runs)
        rows.append([name, f"{len(records):,}", *cells[:2], cells[2] if name == "All" else "-"])
    head = ["Language", "Sentences", "ACC", "NMI", "NMI to language"]
    return table("Concepts", "xSID's test split, count given.", head, rows)


def classifier(xsid: list[Record]) -> str:
    dev, test = part(xsid, "dev"), part(xsid, "test")

    def accuracy(result: Concepts, taught: list[Record], tried: list[Record]) -> float:
        labels = defaultdict(Counter)
        for concept, record in zip(result.sentences["concept_id"], taught, strict=True):
            labels[concept][record["label"]] += 1
        names = {concept: max(counts, key=counts.get) for concept, counts in labels.items()}
        answers = callsift.classify(result, column(tried, "text"))["concept_id"]
        return mean(
            names.get(it) == true for it, true in zip(answers, column(tried, "label"), strict=True)
        )

    rows = []
    for name, taught in {"All": dev, "de": [it for it in dev if it["lang"] == "de"]}.items():
        sets = [[it for it in test if it["lang"] == code] for code in ("de", "en", "zh")]
        runs = [
            [accuracy(it, taught, tried) for tried in (*sets, test)] for it in fits(taught, True)
        ]
        rows.append([name, *means(runs)])
    note = "Fitted on xSID's dev split. Accuracy on its test split."
    return table("Classifier", note, ["Fitted on", "de", "en", "zh", "All"], rows)


def mixed(records: list[Record], shares: dict[str, float], folder: Path) -> list[Record]:
    rest, done = [record | {"language": "English"} for record in records], []
    random.Random(0).shuffle(rest)
    for language, share in shares.items():
        count = round(share * len(records))
        done, rest = done + translated(rest[:count], language, folder), rest[count:]
    return done + rest


def dialog_scores(records: list[Record], seed: int) -> list[float]:
    analysis = callsift.analyze(records, seed=seed)
    scores = callsift.evaluate(analysis, records)
    main = dict(analysis.assignments.sort("share").select("conversation_id", "reason_id").rows())
    found, spoken = [main[record["id"]] for record in records], column(records, "language")
    members = defaultdict(list)
    for reason, language in zip(found, spoken, strict=True):
        members[reason].append(language)
    sizeable = [Counter(it) for it in members.values() if len(it) >= SIZEABLE]
    purest = max(max(it.values()) / it.total() for it in sizeable)
    return [scores.acc, scores.nmi, cluster_scores(spoken, found).nmi, purest]


def dialogs(data: Path, folder: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    abcd, star = (load(data / f"{name}.jsonl.gz") for name in ("abcd", "star"))
    star = [it for it in sample(star, STAR_DIALOGS) if len(it["labels"]) == 1]
    rows = []
    for name, records, mixes in ("ABCD", abcd, MIXES), ("STAR", star, ("English", "Half German")):
        for mix in mixes:
            made = mixed(records, MIXES[mix], folder)
            cells = means([dialog_scores(made, seed) for seed in SEEDS])
            is_mixed = len(set(column(made, "language"))) > 1
            rows.append([name, mix, *cells[:2], *(cells[2:] if is_mixed else "--")])
    head = ["Set", "Languages", "ACC", "NMI", "NMI to language", "Most of one language"]
    return table("Reasons", "Translated by t5-small.", head, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=("concepts", "classifier", "reasons"))
    parser.add_argument("--data", type=Path, default=HERE.parents[1] / "shared" / "data")
    parser.add_argument("--translations", type=Path, default=user_cache_path("callsift-benchmarks"))
    given = parser.parse_args()
    if given.table == "reasons":
        print(dialogs(given.data, given.translations))
    else:
        make = sentences if given.table == "concepts" else classifier
        print(make(load(given.data / "xsid.jsonl.gz")))


if __name__ == "__main__":
    main()
