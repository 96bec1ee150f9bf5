"""Revising and reusing a result whose turns are on disk."""

import random
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from test_large import files

import callsift
from callsift.api import analyze as analyze_api
from callsift.api import results
from callsift.core import shelf
from callsift.core.corpus import Corpus
from callsift.read import read
from callsift.revise import cues, examples, periods, revision, steps
from callsift.store import load_state

ROAMING = ["my roaming pass is dead abroad", "no roaming signal abroad", "buy a roaming pass"]


def on_disk(monkeypatch, seed):
    rng = random.Random(seed)

    def shelved(*inputs, **more):
        reading = read(*inputs, **more)
        batches = reading.corpus.batches(rng.randint(500, 1500))
        return replace(reading, corpus=shelf.gathered(batches))

    monkeypatch.setattr(shelf, "HELD_BYTES", 0)
    monkeypatch.setattr("callsift.store.corpus.ROW_GROUP", rng.randint(200, 600))
    monkeypatch.setattr(steps, "_BATCH_TURNS", rng.randint(300, 900))
    monkeypatch.setattr(examples, "_SEARCHED_TURNS", rng.randint(300, 900))
    for module in (analyze_api, results):
        monkeypatch.setattr(module, "read", shelved)


def roaming(count):
    rng = random.Random(0)
    answers = ["Switch on data roaming overseas", "The roaming pass covers foreign networks"]
    return [
        {
            "id": f"new{number}",
            "turns": [
                {"speaker": "customer", "text": rng.choice(ROAMING)},
                {"speaker": "agent", "text": rng.choice(answers)},
            ],
        }
        for number in range(count)
    ]


def members(analysis, **which):
    (key,) = analysis.reasons.filter(**which)["reason_id"]
    return set(analysis.assignments.filter(reason_id=key)["conversation_id"])


@pytest.mark.parametrize("seed", range(2))
def test_every_revision_is_the_same_from_disk(make_chats, seed, monkeypatch, tmp_path):
    rng = random.Random(seed)
    chats = [*make_chats(220, seed), {"id": "silent", "turns": []}]
    chats = [chat | {"code": chat.get("labels", [""])[0] * (rng.random() < 0.2)} for chat in chats]
    first, second, third = rng.sample(["refund", "password", "parcel", "cancel"], 3)
    edits = [
        {"merge": [first, second]},
        {"split": first},
        {"move_conversation": [f"c{rng.randrange(220)}", "silent"], "to": third},
        {"add": "Sister", "examples": ["for my sister"]},
        {"ignore": third},
    ]
    monkeypatch.setattr(revision, "_READ_WHOLE", seed * 10**6)

    def life(folder):
        options = {"encoder": "words", "start_from": "code"}
        march = callsift.analyze(chats, **options).save(folder / "march")
        callsift.edit(march, edits)
        april = callsift.assign(march, make_chats(150, seed + 5) + roaming(20))
        assert len(members(april, status="emerging")) == 20
        april.save(folder / "april")
        callsift.analyze(chats, previous=march, **options).save(folder / "again")
        callsift.export(march, "rasa", folder / "nlu.yml")
        callsift.edit(march, undo=True)
        return files(folder), april.state.corpus

    held, small = life(tmp_path / "held")
    on_disk(monkeypatch, seed)
    kept, large = life(tmp_path / "disk")
    assert isinstance(small, Corpus)
    assert isinstance(large, shelf.ShelvedCorpus)
    assert [name for name in held | kept if held[name] != kept[name]] == []


def test_what_a_result_keeps_spares_applying_its_steps_again(make_chats, monkeypatch, tmp_path):
    chats = make_chats(200)
    edited = callsift.edit(callsift.analyze(chats, encoder="words"), [{"split": "r1"}])
    folder, stored = edited.save(tmp_path / "result"), load_state(tmp_path / "result")
    afresh = edited.model.revised(stored.corpus, stored.fitted).labels
    assert stored.outcome.revised.shares.equals(afresh.shares)
    assert np.array_equal(stored.outcome.revised.turn_reasons, afresh.turn_reasons)
    sorted_, apply = [], steps.Step.apply
    monkeypatch.setattr(
        steps.Step, "apply", lambda it, cases: sorted_.append(it) or apply(it, cases)
    )
    callsift.export(folder, "rasa")
    callsift.edit(folder, [{"rename": "r1", "to": "Renamed"}])
    assert sorted_ == []
    later = callsift.assign(edited, chats)
    assert len(sorted_) == 1
    dearer = callsift.assign(edited, chats, concurrency=2).tables["changes"]
    assert dearer["handle_minutes_before"].equals(dearer["handle_minutes_after"])
    halved = later.tables["changes"]["handle_minutes_before"].sum() / 2
    assert dearer["handle_minutes_before"].sum() == pytest.approx(halved, rel=1e-3)


def test_a_reason_too_rare_for_the_compared_cases_emerges(make_chats, monkeypatch):
    for name in ("_EARLIER", "_NEW"):
        monkeypatch.setattr(periods, name, 200)
    monkeypatch.setattr(revision, "_READ_WHOLE", 0)
    march = callsift.analyze(make_chats(2000), encoder="words")
    usual = make_chats(1975, seed=1)
    april = callsift.assign(march, usual + roaming(25))
    assert members(april, status="emerging") == {f"new{number}" for number in range(25)}
    assert "roaming" in april.model.steps[-1].cues
    assert april.model.label(roaming(1)[0])[0].reason_id == april.model.steps[-1].described[0].id
    assert callsift.assign(march, usual).reasons["status"].count() == 0


@pytest.mark.parametrize(
    "words", [["Refund", "REFUNDS"], ["Überweisung", "Überweisungen"], ["退款", "退款"]]
)
def test_cues_find_the_members_in_any_script_and_spare_the_rest(words):
    def said(*texts):
        return Corpus.of_texts(pl.Series([f"{text} hello there" for text in texts] * 5))

    own, usual = said(*words), said("parcel", "password")
    found = cues.cues_for(own, usual)
    assert cues.has_cue(own, found).all()
    assert not cues.has_cue(usual, found).any()
    assert cues.cues_for(usual, usual) == []
