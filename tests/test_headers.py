"""Headers as reporting tools and people write them."""

import pytest

import callsift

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
