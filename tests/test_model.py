"""A saved model labels as the fit did, now and in every later version."""

from pathlib import Path

import numpy as np
import pytest

import callsift
from callsift.privacy import Masker
from callsift.read import read
from callsift.reasons.context import ContextModel
from callsift.store import load_model_parts


def reason_ids(folder, conversations):
    parts = load_model_parts(folder)
    model = ContextModel.from_parts(parts.settings["fitted"], parts.arrays)
    corpus = Masker.from_json(parts.settings["masker"]).mask(read(conversations).corpus)
    ids = np.array([*(reason["id"] for reason in parts.settings["reasons"]), "other"])
    labels = model.label(corpus)
    return ids[labels.turn_reasons].tolist(), labels.confidence.round(4).tolist()


def test_a_reloaded_model_agrees_with_the_fit_in_a_batch_or_alone(make_chats, tmp_path):
    chats = make_chats(150, seed=3)
    analysis = callsift.analyze(chats, encoder="words")
    folder = analysis.save(tmp_path / "out")
    turns, confidence = reason_ids(folder, chats)
    assert turns == analysis.turns["reason_id"].to_list()
    assert confidence == pytest.approx(analysis.conversations["confidence"].to_list())
    alone = [reason for chat in chats[:12] for reason in reason_ids(folder, [chat])[0]]
    assert alone == turns[: len(alone)]


def test_a_model_of_format_1_still_labels():
    folder = Path(__file__).parent / "stored" / "format-1"
    names = {
        reason["id"]: reason["name"] for reason in load_model_parts(folder).settings["reasons"]
    }
    texts = ["Has the courier got my parcel?", "I forgot my password", "hello"]
    found, _ = reason_ids(folder, [{"turns": [{"text": text}]} for text in texts])
    assert [names.get(reason, reason) for reason in found] == [
        "Track parcel",
        "Reset password",
        "other",
    ]
