import numpy as np
import polars as pl
import pytest

from callsift.describe import describe_reasons
from callsift.encode import open_encoder


def describe(groups, themes=None):
    """Each group is a list of one-turn conversations."""
    texts = [text for group in groups for text in group]
    turns = pl.DataFrame({"conversation": range(len(texts)), "speaker": "customer", "text": texts})
    reasons = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    themes = np.array(themes or range(len(groups)))
    return describe_reasons(turns, reasons, themes, open_encoder("words"))


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["What is the status of my refund?", "status of the refund please"], "Refund status"),
        (["I am looking for a cheap hotel", "looking for a quiet hotel"], "Find hotel"),
        (["I am looking for a room with free parking", "a room with free parking"], "Find room"),
        (["My card was declined", "the card has been declined again"], "Card declined"),
        (["I never received my parcel", "I haven't received the parcel"], "Not received parcel"),
        (["It is out of stock", "why is it out of stock"], "Out of stock"),
        (["I need to replace my SIM", "Can you replace the SIM?"], "Replace SIM"),
        (["Hi, my name is [NAME], account number 12. Fraud!", "fraud, thanks"], "Fraud"),
    ],
)
def test_a_name_is_the_request_in_plain_words(texts, name):
    assert describe([texts * 3, ["the weather forecast"] * 6])[0].name == name


def test_groups_that_say_the_same_still_get_distinct_names():
    assert {reason.name for reason in describe([["refund"] * 5] * 2)} == {"Refund", "Reason 2"}


def test_a_theme_is_named_by_what_its_reasons_share():
    groups = [
        ["I want to cancel my order"] * 5,
        ["I want to track my order"] * 5,
        ["wifi slow"] * 5,
    ]
    assert [reason.theme for reason in describe(groups, [0, 0, 1])] == [
        "Order",
        "Order",
        "Wifi slow",
    ]


def test_key_utterances_are_distinct_sentences_without_the_greeting():
    asks = [f"I want a refund for my {item}." for item in ("hat", "lamp", "desk", "sofa", "fan")]
    group = [f"Hello there! {ask}" for ask in [*asks, asks[0], asks[0]]]
    assert sorted(describe([group, ["wifi slow"] * 5])[0].key_utterances) == sorted(asks)
