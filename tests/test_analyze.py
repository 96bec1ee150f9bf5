"""The main job through the Python API, on chats whose reasons are known."""

import random

import pandas as pd
import polars as pl
import pytest

import callsift
from callsift import CallsiftError, labelling


def analyze(conversations, **options):
    return callsift.analyze(conversations, encoder="words", **options)


def said(*texts, speaker="customer"):
    return {"turns": [{"speaker": speaker, "text": text} for text in texts]}


def sizes(analysis):
    return dict(analysis.reasons.select("name", "conversations").rows())


@pytest.fixture(scope="module")
def chats(make_chats):
    return make_chats(300)


@pytest.fixture(scope="module")
def analysis(chats):
    return analyze(chats)


def test_finds_each_service_once_and_second_matters_too(analysis, chats):
    scores = callsift.evaluate(analysis, chats)
    assert scores.reasons == 4
    assert scores.exact > 0.97


def test_names_say_the_service_in_a_few_words(analysis):
    names = analysis.reasons.filter(pl.col("reason_id") != "other")["name"]
    for subject in ("refund", "password", "parcel", "contract"):
        assert sum(subject in name.lower() for name in names) == 1
    assert all(name[0].isupper() and len(name.split()) <= 4 for name in names)


def test_key_utterances_are_five_requests_from_the_reasons_own_turns(analysis):
    reasons = analysis.reasons.filter(pl.col("reason_id") != "other")
    for reason_id, lines in reasons.select("reason_id", "key_utterances").rows():
        own = set(analysis.turns.filter(reason_id=reason_id, speaker="customer")["text"])
        assert len(set(lines.split("\n")) & own) == 5


def test_every_turn_has_one_of_its_conversations_reasons(analysis):
    keys = ["conversation_id", "reason_id"]
    assert set(analysis.turns.select(keys).rows()) == set(analysis.assignments.select(keys).rows())
    totals = analysis.assignments.group_by("conversation_id").agg(pl.col("share").sum())
    assert totals["share"].to_list() == pytest.approx([1] * 300)


@pytest.mark.parametrize("seed", range(3))
def test_row_order_and_batch_size_change_nothing(analysis, chats, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(labelling, "_LABELLED_TURNS", rng.randint(40, 900))
    again = analyze(rng.sample(chats, len(chats)))
    assert again.reasons.equals(analysis.reasons)
    assert sorted(again.assignments.rows()) == sorted(analysis.assignments.rows())
    assert again.model.to_parts().settings == analysis.model.to_parts().settings


def test_labels_and_other_metadata_never_reach_the_model(analysis, chats):
    bare = [{"id": chat["id"], "turns": chat["turns"]} for chat in chats]
    assert analyze(bare).assignments.equals(analysis.assignments)


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_a_frame_of_turns_gives_the_same_reasons(analysis, chats, frame):
    rows = [{"conversation_id": chat["id"], **turn} for chat in chats for turn in chat["turns"]]
    assert analyze(frame(rows)).reasons.equals(analysis.reasons)


@pytest.mark.parametrize("count", [1, 2, 7, 25])
def test_a_given_count_is_met(chats, count):
    reasons = analyze(chats, reasons=count).reasons.filter(pl.col("reason_id") != "other")
    assert reasons["name"].n_unique() == reasons.height == count
    assert reasons["conversations"].min() > 0


def test_a_count_that_cannot_be_met_gets_a_note(chats):
    assert any("of the 9 reasons" in note for note in analyze(chats[:3], reasons=9).notes)


def test_greetings_and_identity_checks_are_other(chats):
    openers = ["hello?", "hi", "my account number is 55512345", "thanks, bye"]
    abandoned = [
        {
            "id": f"gone{at}",
            "turns": [
                {"speaker": "agent", "text": "Welcome to the broadband team."},
                {"speaker": "customer", "text": openers[at % 4]},
            ],
        }
        for at in range(40)
    ]
    others = analyze([*chats, *abandoned]).assignments.filter(reason_id="other")
    assert set(others["conversation_id"]) == {chat["id"] for chat in abandoned}


def test_places_do_not_split_a_reason_or_name_it(chats):
    def visit(at):
        town = ["Leeds", "Bath", "Derby"][at % 3]
        asked = f"I want to book a train to {town}"
        return said(asked, f"A ticket to {town} costs ten pounds", f"The seat to {town} is yours")

    found = sizes(analyze([*chats, *map(visit, range(90))]))
    assert found["Book train"] == 90


def test_personal_details_reach_no_file(chats, tmp_path):
    line = {"speaker": "customer", "text": "The refund goes to zqplanted@example.com"}
    planted = [{**chat, "turns": [*chat["turns"], line]} for chat in chats[:60]]
    masked = analyze(planted)
    for path in masked.save(tmp_path / "out").rglob("*.*"):
        assert b"zqplant" not in path.read_bytes()
    assert masked.turns["text"][-1] == "The refund goes to [EMAIL]"
    assert analyze(planted, mask=False).turns["text"][-1] == line["text"]


def test_an_accent_counts_the_same_however_it_is_saved():
    spellings = ["cancel my caf\u00e9 order", "cancel my cafe\u0301 order"]
    assert set(analyze([said(text) for text in spellings]).turns["text"]) == {spellings[0]}


def test_identical_conversations_are_one_reason():
    same = [said("I want to cancel my contract", "It is too dear")] * 60
    assert sizes(analyze(same)) == {"Cancel contract": 60, "Other": 0}


def test_a_few_unlike_conversations_stay_apart():
    texts = ["cancel my contract", "reset my password", "track my parcel", "book an engineer"]
    found = sizes(analyze([said(text) for text in texts]))
    names = ["Cancel contract", "Reset password", "Track parcel", "Book engineer"]
    assert found == {**dict.fromkeys(names, 1), "Other": 0}


@pytest.mark.parametrize("text", ["hello", "...", "12345", "\N{GRINNING FACE}"])
def test_nothing_of_substance_is_all_other(text):
    assert sizes(analyze([said(text)] * 3)) == {"Other": 3}


def test_the_end_of_a_very_long_turn_counts(chats):
    long = {"id": "long", **said("well " * 2_000 + "the courier has my parcel, track the parcel")}
    row = analyze([*chats, long]).conversations.filter(conversation_id="long")
    assert "parcel" in row["reason"].item()


@pytest.mark.parametrize("seed", range(12))
def test_any_small_corpus_is_fully_accounted_for(seed):
    rng = random.Random(seed)
    words = ["refund", "my", "card", "lost", "Paris", "?", "42", "退款", "not", "of", "\n", "é"]
    conversations = [
        said(
            *(" ".join(rng.choices(words, k=rng.randint(0, 6))) for _ in range(rng.randint(0, 5))),
            speaker=rng.choice(["customer", "agent", None]),
        )
        for _ in range(rng.choice([1, 5, 30, 80]))
    ]
    result = analyze([*conversations, said("lost card")], seed=seed)
    assert result.conversations.height == len(conversations) + 1
    assert result.reasons["share"].sum() == pytest.approx(1)
    assert result.reasons["name"].is_unique().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reasons": 0}, "--reasons cannot be 0"),
        ({"reasons": 2.5}, "--reasons cannot be 2.5"),
        ({"seed": -1}, "--seed cannot be -1"),
        ({"method": "magic"}, "Use context"),
    ],
)
def test_a_bad_option_is_named(chats, options, message):
    with pytest.raises(CallsiftError, match=message):
        analyze(chats, **options)


def test_conversations_without_text_get_one_message():
    with pytest.raises(CallsiftError, match="no turns with text"):
        analyze([said(""), said()])
