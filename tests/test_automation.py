import json
import random
from dataclasses import asdict
from datetime import datetime, timedelta
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_analysis_support import SEEDED
from test_cost_support import dialog, say, tables_of

from callsift.core.errors import CallsiftError
from callsift.insight import FACTORS, with_automation
from callsift.options.automation import AutomationOptions

NOUNS = [f"{a}{b}{c}x" for a in "bdfgkmp" for b in ("al", "or", "un", "em") for c in "aiou"]


def scripted(chance, **more):
    """Reason 1, with a turn every 10 seconds and one step that half of the agents take."""
    lines = [
        ("agent", "Hello, thanks for contacting us. How can I help you today?"),
        ("customer", chance.choice(["I forgot my password", "Please reset my password"])),
        ("agent", chance.choice(["May I have your full name?", "Could I get your full name?"])),
        ("customer", "[NAME]"),
        ("agent", "Please provide your order ID and date of birth."),
        ("customer", "[NUMBER], [SECRET]"),
        *[("agent", "Where should the code go?"), ("customer", "[EMAIL]")] * chance.randrange(2),
        ("agent", f"I have sent a reset link for {chance.choice(NOUNS)}. It expires in an hour."),
        ("agent", "Is there anything else? Have a great day!"),
    ]
    return dialog([say(*line, start=10 * n) for n, line in enumerate(lines)], 1, 300, **more)


def open_ended(chance, **more):
    turns = [say(who, " ".join(chance.sample(NOUNS, 5))) for who in ("customer", "agent") * 4]
    return dialog(turns, 0, 300, **more)


def mixed(count=40):
    chance = random.Random(0)
    return [make(chance) for make in (open_ended, scripted) for _ in range(count)]


def ranked(dialogs, costing=None, **options):
    tables = tables_of(dialogs, **costing or {})
    return with_automation(tables, tables.cases(100), AutomationOptions(**options)).extra


def first(dialogs, column, **options):
    return ranked(dialogs, **options)["automation"][column][0]


def test_a_scripted_reason_ranks_above_an_open_ended_one_of_the_same_cost():
    tables = ranked(mixed(), {"cost_per_hour": 30, "yearly_volume": 8000})
    best, worst = tables["automation"].iter_rows(named=True)
    assert (best["reason_id"], best["rank"], worst["rank"]) == ("r1", 1, 2)
    assert best["minutes_saved"] > 3 * worst["minutes_saved"]
    assert best["step_uniformity"] > 0.9 > 0.2 > worst["step_uniformity"]
    assert best["request_variety"] < 0.1 < 0.8 < worst["request_variety"]
    assert best["minutes_saved"] == pytest.approx(200 * best["automatable"])
    assert best["cost_saved"] == pytest.approx(100 * best["automatable"])
    assert best["yearly_cost_saved"] == pytest.approx(100 * best["cost_saved"])
    assert set(tables["procedures"]["reason_id"]) == {"r1"}


def test_the_procedure_has_each_step_once_in_order_with_what_it_asks_for():
    steps = ranked(mixed())["procedures"]
    assert steps["step", "seconds", "asks_for"].rows() == [
        (1, 20, "full name"),
        (2, 20, "order ID; date of birth"),
        (3, 20, "email address"),
        (4, 10, None),
    ]
    assert steps["share"].to_list() == pytest.approx([1, 1, 0.5, 1], abs=0.15)
    assert steps["key_utterance"][3].endswith("x. It expires in an hour.")


@pytest.mark.parametrize(
    ("question", "details"),
    [
        ("Name and account number, please?", "name; account number"),
        ("Right, and your PIN as well please.", "PIN"),
        ("How many guests will you bring?", "number of guests"),
        ("Which email address was used for the order?", "email address"),
        ("Could you give me the name of the host?", "name of host"),
        ("When would you like to leave?", "time"),
        ("Can you try restarting the router?", None),
    ],
)
def test_what_a_question_asks_for(question, details):
    steps = ranked([dialog([say("agent", question)], seconds=30)] * 3)["procedures"]
    assert steps["key_utterance", "seconds", "asks_for"].rows() == [(question, 30, details)]


def test_the_score_follows_from_the_factors_shown_and_the_assumptions_given():
    options = AutomationOptions(best_case=0.5, steps_weight=0.6, variety_weight=1)
    row = ranked(mixed(), **json.loads(json.dumps(asdict(options))))["automation"].row(
        1, named=True
    )
    kept = (1 - 0.6 * (1 - row["step_uniformity"]), 1 - row["request_variety"])
    assert row["automatable"] == pytest.approx(0.5 * prod(kept), abs=1e-3)
    with pytest.raises(CallsiftError, match="--best-case"):
        AutomationOptions(best_case=80)


@pytest.mark.parametrize(
    ("said", "rate"),
    [
        ("I'll transfer you to our billing team.", 1),
        ("Let me put you through.", 1),
        ("I have escalated this.", 1),
        ("I'm passing your case on to the fraud team.", 1),
        ("I can transfer the money to your savings.", 0),
        ("This will connect you to the wifi.", 0),
        ("Ich leite Sie an die Buchhaltung weiter.", 1),
        ("Bitte leiten Sie die Rechnung weiter.", 0),
        ("我为您转接人工客服。", 1),
        ("这个转接头已经发货。", 0),
    ],
)
def test_transfers_in_words(said, rate):
    dialogs = [dialog([say("bot", "I'll transfer you to an agent"), say("agent", said)])]
    assert first(dialogs, "transfer_rate") == rate


@pytest.mark.parametrize(
    ("header", "cells", "column", "value"),
    [
        ("Transfers", ["0", "2", None, "1"], "transfer_rate", 0.5),
        ("Escalated", ["No", "YES", "false", ""], "transfer_rate", 0.25),
        ("CSAT", ["5", "4,0", "3 - Neutral", "1", "2", None], "csat", 0.5),
        ("CSAT", ["10", "9", "7", "4", "10"], "csat", 0.8),
        ("Satisfaction", ["Good"] * 4 + ["Bad", "Offered", "Not offered"], "csat", 0.8),
        ("CSAT", ["5", "5"], "csat", None),
        ("Zufriedenheit", ["5"] * 5, "csat", 1),
    ],
)
def test_evidence_in_columns(header, cells, column, value):
    assert first([dialog(**{header: cell}) for cell in cells], column) == value


def test_a_repeat_is_the_same_customer_soon_back_for_the_same_reason():
    def visit(customer, day, reason=0):
        return dialog(
            None, reason, date=datetime(2025, 1, 1) + timedelta(day), customer_id=customer
        )

    dialogs = [visit("a", 3), visit("a", 0), visit("a", 20), visit("b", 0), visit("b", 1, 1)]
    dialogs += [visit("[NUMBER]", 0)] * 2 + [visit("guest", 0)] * 30
    assert first(dialogs, "repeat_rate") == 0.25
    assert first(dialogs, "repeat_rate", repeat_days=30) == 0.5


def test_bad_evidence_lowers_the_rank():
    for bad, good in ({"csat": "1"}, {"csat": "5"}), ({"transfers": "1"}, {"transfers": "0"}):
        dialogs = [dialog(reason=n, **fields) for n, fields in enumerate([bad, good])] * 5
        assert first(dialogs, "reason_id") == "r1"


def test_the_sample_of_a_large_reason_does_not_depend_on_row_order():
    dialogs = mixed(150)
    before = ranked(dialogs)
    random.Random(1).shuffle(dialogs)
    assert all(table.equals(before[name]) for name, table in ranked(dialogs).items())


TURNS = st.builds(
    say,
    st.sampled_from(["agent", "agent", "customer", "bot", None]),
    st.sampled_from(
        ["?", "Your name?", "[NAME]", "返金します。", "Refund sent. Bye", "ok", "a\nb"]
    ),
    st.none() | st.floats(0, 1e4),
    reason=st.integers(0, 1),
)


@SEEDED
@given(
    st.lists(st.builds(dialog, st.lists(TURNS, max_size=6)), min_size=1, max_size=5),
    st.integers(1, 4),
)
def test_any_export_gives_tables_within_their_bounds(dialogs, copies):
    tables = ranked(dialogs * copies)
    table, steps = tables["automation"], tables["procedures"]
    assert table["rank"].to_list() == list(range(1, table.height + 1))
    assert table["minutes_saved"].is_sorted(descending=True)
    assert not table["automatable"].has_nulls()
    for column in ("automatable", *(factor.column for factor in FACTORS)):
        assert table[column].is_between(0, 1).all()
    assert steps["share"].is_between(0.2, 1).all()
    assert (steps["seconds"] >= 0).all()


def test_a_statement_with_other_details_filled_in_is_one_step():
    lines = [
        f"It will be {sky} all day on {day} in {city}, with a mild wind."
        for sky, day, city in zip(NOUNS[:4], NOUNS[4:8], NOUNS[8:12], strict=True)
    ]
    steps = ranked([dialog([say("agent", line)]) for line in lines * 10])["procedures"]
    assert steps["share"].to_list() == [1]


def test_two_ways_to_ask_for_one_detail_are_one_step():
    lines = ["Which payment method suits best?", "What payment method should I switch over to?"]
    steps = ranked([dialog([say("agent", line)]) for line in lines * 10])["procedures"]
    assert steps["share", "asks_for"].rows() == [(1, "payment method")]
