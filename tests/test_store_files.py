import csv
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_analysis_support import SEEDED, analysis_of, chat

from callsift.core.errors import CallsiftError
from callsift.store import ModelParts, load_model_parts, load_tables, model_files, write_folder
from callsift.store.spreadsheet_csv import csv_bytes, read_text_columns

MODEL = ModelParts(
    {"words": ["café"], "cut": 0.1, "sizes": {10: 1, 9: 2}},
    {"turned": np.arange(6, dtype=np.float32).reshape(2, 3).T, "empty": np.zeros((0, 4), np.int8)},
)


def test_plain_csv_readers_get_ordinary_ids_and_no_formulas(tmp_path):
    ids = ["007", "-12", "-x_9", "=1+1"]
    metadata = {"=tag": ["+1 555", "-3.5", "@sum", "café"], "*": ["a"] * 4, "^a$": [None] * 4}
    chats = [chat(id_, date=datetime(2025, 3, 1, 9, 30)) for id_ in ids]
    out = analysis_of(chats, metadata=metadata).save(tmp_path / "out")
    with (out / "conversations.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["conversation_id"] for row in rows] == ["007", "-12", "-x_9", "'=1+1"]
    assert [row["'=tag"] for row in rows] == ["'+1 555", "-3.5", "'@sum", "café"]
    assert (rows[0]["date"], rows[0]["*"], rows[0]["^a$"]) == ("2025-03-01 09:30:00", "a", "")
    assert load_tables(out)[0]["conversation_id"].to_list() == ids


@SEEDED
@given(st.lists(st.text("'=+-@\t\r\n \",1aé("), min_size=1, unique=True))
def test_any_id_survives_the_csv(ids):
    table = analysis_of([chat(id_) for id_ in ids]).assignments
    assert read_text_columns(csv_bytes(table))["conversation_id"].to_list() == ids


@pytest.mark.parametrize("content", [b"", b"id;share\n1;2\n", b"conversation_id\n\xff\n"])
def test_missing_and_damaged_tables_are_named(tmp_path, content):
    with pytest.raises(CallsiftError, match=r"Cannot read .*assignments\.csv"):
        load_tables(tmp_path)
    (tmp_path / "assignments.csv").write_bytes(content)
    with pytest.raises(CallsiftError, match=r"assignments\.csv is not as callsift wrote it"):
        load_tables(tmp_path)


@pytest.mark.parametrize("folder", ["", "model"])
def test_a_model_comes_back_as_saved(tmp_path, folder):
    loaded = load_model_parts(write_folder(tmp_path, model_files(MODEL)) / folder)
    assert loaded.settings == {"words": ["café"], "cut": 0.1, "sizes": {"10": 1, "9": 2}}
    for name, array in MODEL.arrays.items():
        np.testing.assert_array_equal(loaded.arrays[name], array, strict=True)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.json", lambda old: old[:-9], "cut off"),
        ("model.json", lambda old: b"[]", "altered"),
        ("model.json", lambda old: old.replace(b"0.1", b"0.2"), "altered"),
        ("model.json", lambda old: old.replace(b'"format": ', b'"format": 9'), "Upgrade"),
        ("arrays.safetensors", lambda old: old[:-4], "cut off"),
        ("arrays.safetensors", lambda old: old[:-1] + b"x", "altered"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(tmp_path, name, damage, message):
    file = write_folder(tmp_path, model_files(MODEL)) / "model" / name
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(CallsiftError, match=message):
        load_model_parts(tmp_path)


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(CallsiftError, match=r"Cannot read a model from .*model\.json"):
        load_model_parts(tmp_path)
