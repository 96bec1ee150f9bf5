"""Headers and stray rows, as reporting tools and people write them."""

import pandas as pd
import polars as pl
import pytest

import callsift
from callsift.core.fields import column_for

CHAT = "Customer: My parcel is late\nAgent: Let me look"


def read_row(fields):
    return callsift.convert([{**fields, "Transcript": CHAT}])[0]


@pytest.mark.parametrize(
    "header", ["Interaction #", "Ticket#", "Case # ", "Chat Ref.", "Call No.", "Interaction Number"]
)
def test_a_numbered_conversation_keeps_its_number(header):
    assert read_row({header: "7105"})["id"] == "7105"


@pytest.mark.parametrize(
    ("fields", "seconds"),
    [
        ({"Avg Handle Time": "00:06:36"}, 396),
        ({"Average Handling Time (min)": "6.5"}, 390),
        ({"Avg. AHT (h:mm:ss)": "0:06:36"}, 396),
        ({"Agent Handle Time": "396"}, 396),
        ({"Avg Talk Time": "300", "Avg Hold Time": "60", "Avg ACW": "36"}, 396),
        ({"Avg Handle Time": "500", "Handle Time": "396"}, 396),
        ({"Avg Handle Time": "500", "Duration": "396"}, 396),
        ({"Avg Handle Time": "500", "Talk Time": "300", "Hold Time": "96"}, 396),
        ({"Avg Response Time": "12"}, None),
    ],
)
def test_an_average_is_the_handle_time_only_where_there_is_no_other(fields, seconds):
    assert read_row({"id": "1", **fields}).get("handle_seconds") == seconds


@pytest.mark.parametrize("header", ["CSAT (1-5)", "CSAT [0 to 10]", "Rating (out of 5)"])
def test_a_rating_is_known_beside_its_scale(header):
    assert column_for("csat", ["Rating (comment)", header]) == header


def turn_rows(ids, customer="Visitor"):
    said = [(customer, "My parcel is late"), ("Operator", "Let me look")]
    return [{"Log key": it, "From": who, "Message": text} for it in ids for who, text in said]


@pytest.mark.parametrize("held", [pd.DataFrame, pl.DataFrame, list])
def test_empty_rows_of_a_frame_change_nothing(held):
    rows = turn_rows("abc")
    empty = dict.fromkeys(rows[0])
    found = callsift.convert(held([*rows[:2], empty, *rows[2:], empty]))
    assert found == callsift.convert(rows)
    assert [one["id"] for one in found] == list("abc")


def test_a_few_blanks_do_not_hide_a_column_of_ids():
    found = callsift.convert(pl.DataFrame(turn_rows([*"abcdefghijkl", None])))
    assert [one["id"] for one in found if len(one["turns"]) == 2] == list("abcdefghijkl")


def test_the_row_of_totals_in_a_frame_is_no_conversation():
    rows = {"id": ["1", "2", "Total"], "AHT": [60, 30, 90], "Transcript": [CHAT, CHAT, None]}
    assert [one["handle_seconds"] for one in callsift.convert(pd.DataFrame(rows))] == [60, 30]


def test_a_speaker_is_the_same_however_the_accent_is_saved():
    rows = turn_rows("aa", "Zo\u00e9")
    assert callsift.convert([{**rows[0], "From": "Zoe\u0301"}, *rows[1:]]) == callsift.convert(rows)
