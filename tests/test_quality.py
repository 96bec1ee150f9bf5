"""Least scores on the public dialog sets, with default options."""

import polars as pl
import pytest

import callsift

pytestmark = pytest.mark.usefixtures("default_encoder")


@pytest.mark.parametrize(
    ("name", "most_reasons", "floors"),
    [
        ("multiwoz", 30, {"micro_f1": 0.95, "one_to_one_f1": 0.85, "labels_found": 7}),
        ("star", 80, {"micro_f1": 0.87, "one_to_one_f1": 0.85}),
        ("abcd", 80, {"acc": 0.65, "nmi": 0.82}),
    ],
)
def test_floors(public_data, name, most_reasons, floors):
    path = public_data / f"{name}.jsonl.gz"
    analysis = callsift.analyze(path)
    scores = callsift.evaluate(analysis, path).to_dict()
    assert {score: scores[score] for score in floors if scores[score] < floors[score]} == {}
    assert scores["with_reason"] >= 0.95
    reasons = analysis.reasons.filter(pl.col("reason_id") != "other")
    assert reasons["name"].n_unique() == reasons.height <= most_reasons
    assert (reasons["key_utterances"].str.count_matches("\n") == 4).all()
