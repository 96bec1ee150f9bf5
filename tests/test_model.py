"""What earlier versions stored opens in this one."""

import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import callsift
from callsift.store import load_tables

STORED = Path(__file__).parent / "stored"
RESULTS = ["format-1-result", "format-2-result", "format-3-result"]
TEXTS = ["Has the courier got my parcel?", "I forgot my password", "hello"]


def names(model):
    return [model.label([{"text": text}])[0].name for text in TEXTS]


def test_a_model_of_format_1_still_labels():
    assert names(callsift.load_model(STORED / "format-1")) == [
        "Track parcel",
        "Reset password",
        "Other",
    ]


@pytest.mark.parametrize("name", RESULTS)
def test_a_stored_result_opens_whole_and_takes_edits(name, tmp_path):
    folder = shutil.copytree(STORED / name, tmp_path / name)
    analysis = callsift.load(folder)
    assignments, reasons = load_tables(folder)
    assert_frame_equal(analysis.assignments, assignments)
    # Format 1 left out the time of the one conversation that has none, and it is `other`.
    timed = pl.col("reason_id") != "other"
    assert_frame_equal(analysis.reasons[:, :9].filter(timed), reasons.filter(timed), abs_tol=1e-3)
    assert_frame_equal(analysis.turns, pl.read_parquet(folder / "turns.parquet"))
    assert analysis.conversations["queue"][:3].to_list() == ["=", "A", "B"]
    assert analysis.conversations["conversation_id"][-1] == "007"
    assert str(analysis.conversations["date"][1]) == "2026-03-02 10:00:00"

    callsift.edit(folder, [{"rename": "r2", "to": "Mine"}])
    assert callsift.load(folder).model.reasons["r2"].name == "Mine"


@pytest.mark.parametrize("name", RESULTS)
def test_a_stored_model_labels_its_own_turns_as_it_did(name):
    """Format 3 has a glossary and a step with cues."""
    stored = pl.read_parquet(STORED / name / "turns.parquet")
    chats = stored.group_by(id="conversation_id", maintain_order=True).agg(
        turns=pl.struct("speaker", "text")
    )
    again = callsift.assign(callsift.load_model(STORED / name), chats.to_dicts())
    columns = ["conversation_id", "text", "reason_id"]
    assert_frame_equal(again.turns[columns], stored[columns])


def test_the_edits_of_format_2_still_label():
    assert names(callsift.load_model(STORED / "format-2-result")) == [
        "Parcels",
        "Locked out",
        "Other",
    ]
