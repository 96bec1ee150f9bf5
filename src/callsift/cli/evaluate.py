"""`callsift evaluate`."""

import json
from argparse import ArgumentParser

import callsift

SUMMARY = "Score a result against known labels."


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("result", metavar="DIR", help="a folder that `callsift analyze` wrote")
    add("--truth", required=True, metavar="FILE", help="labelled conversations, or id and label")
    add("--json", dest="as_json", action="store_true", help="print JSON, with each label's F1")


def run(result: str, truth: str, as_json: bool) -> None:
    scores = callsift.evaluate(result, truth)
    if as_json:
        print(json.dumps(scores.to_dict(), indent=2))
        return
    figures = {
        "overlap": scores.overlap,
        "micro F1": scores.micro_f1,
        "macro F1": scores.macro_f1,
        "exact": scores.exact,
        "one-to-one F1": scores.one_to_one_f1,
        "ACC": scores.acc,
        "NMI": scores.nmi,
        "share error": scores.share_error,
        "with a reason": scores.with_reason,
    }
    lines = {
        **{
            name: "needs one label a conversation" if value is None else f"{value:.4f}"
            for name, value in figures.items()
        },
        "labels found": f"{scores.labels_found} of {scores.labels}",
        "matched level": f"{scores.level} ({scores.reasons} reasons, {scores.themes} themes)",
        "scored": f"{scores.conversations:,} conversations",
        "left out": f"{scores.only_in_result:,} with no label, {scores.only_in_truth:,} not in DIR",
    }
    print("\n".join(f"{name:<15}{value}" for name, value in lines.items()))
