import json
import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import callsift
from callsift import CallsiftError
from callsift.cli import main
from callsift.privacy import without_contacts
from callsift.revise import steps


@pytest.fixture(scope="module")
def chats(make_chats):
    return [chat | {"handle_seconds": 60 + 7 * n} for n, chat in enumerate(make_chats(300))]


@pytest.fixture(scope="module")
def analysis(chats):
    return callsift.analyze(chats, encoder="words", cost_per_hour=30)


@pytest.fixture(scope="module")
def ids(analysis):
    """The id of each true service."""
    words = {"refund": "refund", "password": "password", "parcel": "parcel", "cancel": "contract"}
    rows = analysis.reasons.drop_nulls("key_utterances")["reason_id", "key_utterances"].rows()
    return {key: next(id_ for id_, text in rows if word in text) for key, word in words.items()}


@pytest.fixture
def folder(analysis, tmp_path):
    return analysis.save(tmp_path / "march")


def members(analysis, reason_id):
    return set(analysis.assignments.filter(reason_id=reason_id)["conversation_id"])


def row(analysis, reason_id):
    return analysis.reasons.row(by_predicate=pl.col("reason_id") == reason_id, named=True)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_rename_and_move_change_only_words(analysis, ids):
    refund, parcel = ids["refund"], ids["parcel"]
    edits = [
        {"rename": refund, "to": "Money back"},
        {"move": ["money BACK", parcel], "to": "Orders"},
        {"rename": "Orders", "to": "After the sale"},
    ]
    edited = callsift.edit(analysis, edits)
    assert_frame_equal(edited.assignments, analysis.assignments)
    assert row(edited, refund)["name"] == "Money back"
    assert {row(edited, one)["theme"] for one in (refund, parcel)} == {"After the sale"}
    assert row(edited, refund)["theme_id"] not in analysis.reasons["theme_id"]


def test_merge_and_ignore(analysis, ids):
    refund, parcel, cancel = ids["refund"], ids["parcel"], ids["cancel"]
    edited = callsift.edit(analysis, [{"merge": parcel, "into": refund}, {"ignore": cancel}])
    assert set(edited.reasons["reason_id"]) == {refund, ids["password"], "other"}
    assert members(edited, refund) == members(analysis, refund) | members(analysis, parcel)
    assert members(edited, ids["password"]) == members(analysis, ids["password"])
    only_cancel = analysis.assignments.filter(reason_id=cancel, share=1)["conversation_id"]
    assert members(edited, "other") == set(only_cancel)


def test_a_split_finds_what_a_merge_joined(analysis, ids):
    refund, parcel = ids["refund"], ids["parcel"]
    merged = callsift.edit(analysis, [{"merge": [refund, parcel]}])
    both = members(analysis, refund) & members(analysis, parcel)
    truth = [members(analysis, one) - both for one in (refund, parcel)]

    unguided = callsift.edit(merged, [{"split": refund}])
    parts = [members(unguided, one) - both for one in (refund, "r5")]
    assert parts in (truth, truth[::-1])
    assert row(unguided, "r5")["theme_id"] == row(analysis, refund)["theme_id"]

    examples = {"Parcels": ["track my parcel"], "Refunds": ["where is my refund"]}
    guided = callsift.edit(merged, [{"split": refund, "into": examples}])
    assert [members(guided, one) - both for one in ("r5", refund)] == truth
    assert [row(guided, one)["name"] for one in (refund, "r5")] == ["Parcels", "Refunds"]


def test_the_parts_of_a_split_are_named_for_what_they_hold(analysis, ids):
    pair = [ids["refund"], ids["parcel"]]
    for merge in (pair, pair[::-1]):
        edited = callsift.edit(analysis, [{"merge": merge}, {"split": merge[0]}])
        assert "parcel" in edited.model.label("track my parcel")[0].name.lower()
        assert "refund" in edited.model.label("where is my refund")[0].name.lower()
    edited = callsift.edit(analysis, [{"merge": pair, "name": "Mine"}, {"split": "mine"}])
    assert row(edited, pair[0])["name"] == "Mine"
    parts = {"Parcels": ["track my parcel"], "Mine": ["where is my refund"]}
    edits = [{"merge": pair, "name": "Mine"}, {"split": "Mine", "into": parts}]
    assert row(callsift.edit(analysis, edits), "r5")["name"] == "Mine"


def test_edits_take_the_values_that_python_code_has_at_hand(analysis, tmp_path):
    edits = [
        {"merge": pl.Series(["r1", "r2"]), "name": None},
        {"split": "r1", "into": np.int64(2)},
        {"rename": "r3", "to": "Help 😀"},
    ]
    assert callsift.edit(analysis, edits[:1]).model.edits == [{"merge": ["r1", "r2"]}]
    assert list(callsift.edit(analysis, edits).model.reasons) == ["r1", "r3", "r4", "r5"]
    (tmp_path / "edits.json").write_text(json.dumps(edits[2:]))
    assert row(callsift.edit(analysis, tmp_path / "edits.json"), "r3")["name"] == "Help 😀"


def test_a_reason_is_added_from_examples(analysis, ids):
    cancel = ids["cancel"]
    examples = ["please cancel my contract", "end the contract, I am at jo@example.com"]
    edited = callsift.edit(analysis, [{"ignore": cancel}, {"add": "Leaving", "examples": examples}])
    assert members(edited, "r5") >= set(
        analysis.assignments.filter(reason_id=cancel, share=1)["conversation_id"]
    )
    assert members(edited, "r5") <= members(analysis, cancel)
    assert row(edited, "r5")["status"] == "added"
    assert "jo@example.com" not in str(edited.model.to_parts().settings)


def test_a_move_holds_for_that_conversation_and_not_for_its_id(analysis, chats, ids):
    moved = next(chat for chat in chats if chat["labels"] == ["refund"])
    other = next(chat for chat in chats if chat["labels"] == ["parcel"])
    edit = {"move_conversation": moved["id"], "to": ids["cancel"]}
    edited = callsift.edit(analysis, [edit])
    assert members(edited, ids["cancel"]) == members(analysis, ids["cancel"]) | {moved["id"]}
    assert edited.model.label(moved)[0].reason_id == ids["cancel"]
    assert edited.model.label(other | {"id": moved["id"]})[0].reason_id == ids["parcel"]


def test_a_move_takes_an_id_as_it_is_shown_and_records_no_contact(make_chats, tmp_path):
    keys = ["jo@example.com", "=1+1", "al@example.com"]
    chats = make_chats(40)
    chats[:3] = [chat | {"id": key} for chat, key in zip(chats, keys, strict=False)]
    folder = callsift.analyze(chats, encoder="words").save(tmp_path / "march")
    shown = [keys[0], "'=1+1", without_contacts(keys[2])]
    edited = callsift.edit(folder, [{"move_conversation": shown, "to": "other"}])
    assert members(edited, "other") == members(callsift.assign(folder, chats), "other") == {*keys}
    for name in ("model/model.json", "applied-edits.yaml"):
        assert "example.com" not in (folder / name).read_text()


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_keep_totals_reload_and_undo(analysis, chats, folder, seed, monkeypatch):
    rng, current, history = random.Random(seed), analysis, [snapshot(folder)]
    for _ in range(3):
        one, two, *_ = rng.sample(list(current.model.reasons) * 2, 2)
        choices = [
            {"rename": one, "to": f"Name {rng.random()}"},
            {"split": current.reasons.filter(pl.col("reason_id") != "other")["reason_id"][0]},
            {"ignore": one},
            {"move_conversation": rng.choice(chats)["id"], "to": one},
            *[{"merge": [one, two]}] * (one != two),
        ]
        edit = rng.choice([each for each in choices if [each] != current.model.edits[-1:]])
        current = callsift.edit(folder, [edit])
        history.append(snapshot(folder))
        for column in ("share", "handle_minutes", "cost"):
            assert current.reasons[column].sum() == pytest.approx(analysis.reasons[column].sum())
    monkeypatch.setattr(steps, "_BATCH_TURNS", 400)
    again = callsift.assign(folder, rng.sample(chats, len(chats)))
    assert_frame_equal(again.reasons, current.reasons, check_exact=True)
    assert_frame_equal(again.assignments, current.assignments, check_row_order=False)
    monkeypatch.undo()
    for earlier in history[-2::-1]:
        callsift.edit(folder, undo=True)
        assert snapshot(folder) == earlier
    with pytest.raises(CallsiftError, match="nothing to undo"):
        callsift.edit(folder, undo=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_growing_file_inside_the_folder(folder, encoding, capsys):
    file = folder / "edits.yaml"
    first = "# March\r\n- Merge: [R1, r2]\r\n  Name: no\r\n"
    file.write_text(first, encoding)
    assert main(["edit", str(folder), str(file)]) == 0
    file.write_text(first + "- rename: r3\n  to: 007 é\n", encoding)
    assert main(["edit", str(folder), str(file)]) == 0
    assert "1 of 2 are in place already" in capsys.readouterr().err
    names = dict(callsift.load(folder).reasons["reason_id", "name"].rows())
    assert (names["r1"], names["r3"], "r2" in names) == ("no", "007 é", False)
    assert main(["edit", str(folder), str(file)]) == 0
    assert "Note: Nothing changed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- ignore: r1\n- rename: r9\n  to: X", "line 2: there is no reason 'r9'"),
        ("- merge: [r1, r2]\n- ignore: r2", "line 2: r2 was merged into r1"),
        ("- rename: r1\n  to: A\n  rename: r2", "line 3: this key is repeated"),
        ("- rename: r1\n  to: A\n- rename: r2\n  to: a", "line 3: there is a reason 'a' already"),
        ("- rename: r1\n  to: A: B", "line 2: mapping values are not allowed"),
        ("- rename: r1", "rename needs `to:`"),
        ("- rename: r1\n  too: X", "rename has no `too`"),
        ("- delete: r1", "exactly one of rename, merge"),
        ("- merge: [r1, r1]", "two different reasons"),
        ("- split: r1\n  into: 1", "from 2 to 20"),
        ("- ignore: other", "`other` is not a reason"),
        ("- adopt: r1", "not an emerging reason"),
        ("- move: r1\n  to: t99", "there is no theme t99"),
        ("- move_conversation: nobody\n  to: r1", "there is no conversation 'nobody'"),
        ("- add: Zoo\n  examples: [feed the zebras]", "no customer asks anything like"),
        ("- add: Zoo\n  examples: [the of, '???']", "no customer asks anything like"),
        ("- split: r1\n  into: [Late, LATE]", "two parts have the same name"),
        ("- rename: r1\n  to: r77", "r77 reads as an id"),
        ("- rename: t1\n  to: T77", "T77 reads as an id"),
        ("- add: Zoo\n  examples: [any zebras?, a lion?]", "no customer asks anything like"),
        ("- ignore: &a [r1]\n- ignore: *a", "alias"),
        ("- ignore: " + "[" * 5000, "nest(ed too deeply|ing depth)"),
        ("# nothing yet", "no edits to apply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_and_changes_nothing(folder, tmp_path, text, message):
    before = snapshot(folder)
    (tmp_path / "edits.yaml").write_text(text)
    with pytest.raises(CallsiftError, match=message):
        callsift.edit(folder, tmp_path / "edits.yaml")
    assert snapshot(folder) == before


def test_a_new_analysis_never_replaces_edits(analysis, chats, folder):
    callsift.edit(folder, [{"rename": "r1", "to": "Mine"}])
    with pytest.raises(CallsiftError, match="its edits would be lost"):
        analysis.save(folder)
    callsift.analyze(chats, encoder="words", previous=folder).save(folder)
    assert row(callsift.load(folder), "r1")["name"] == "Mine"


def test_a_shared_folder_can_be_new(analysis, tmp_path):
    assert (analysis.save(tmp_path / "new", shared=True) / "reasons.csv").exists()


def test_an_edit_never_replaces_a_table_that_the_user_changed(folder):
    (folder / "reasons.csv").write_text("my notes")
    with pytest.raises(CallsiftError, match=r"reasons\.csv was changed"):
        callsift.edit(folder, [{"ignore": "r1"}])


@pytest.mark.parametrize("name", ["turns.parquet", "state/shares.parquet", "model/model.json"])
def test_a_cut_off_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(CallsiftError, match="cut off or was altered"):
        callsift.load(folder)
