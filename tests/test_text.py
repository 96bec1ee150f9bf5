from itertools import pairwise

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from callsift.text.proper_names import proper_terms
from callsift.text.sentences import sentences
from callsift.text.tokens import Tokens, stems

TEXTS = st.lists(st.text("abC1 .?\n'[]退é", max_size=20), min_size=1, max_size=6)


def terms(*texts):
    tokens = Tokens.of(pl.Series(texts, dtype=pl.String))
    flat = tokens.terms.gather(tokens.ids).to_list()
    return [flat[start:end] for start, end in pairwise(tokens.offsets)]


def cut(*texts):
    return sentences(pl.DataFrame({"text": texts}))["text"].to_list()


def test_terms_fold_case_endings_and_numbers():
    assert terms("Refunds,  [EMAIL] TR1036 at 16:45 2FA", "", "退款 café") == [
        ["refund", ",", "[email]", "0", "at", "0", "2fa"],
        [],
        ["退", "款", "café"],
    ]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(TEXTS)
def test_a_texts_terms_do_not_depend_on_the_others(texts):
    assert terms(*texts) == [terms(text)[0] for text in texts]


def test_sentences_end_at_stops_but_not_at_titles_or_prices():
    assert cut("Hi! Dr. Lee charged 4.99. Why?\nHelp") == [
        "Hi!",
        "Dr. Lee charged 4.99.",
        "Why?",
        "Help",
    ]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(TEXTS)
def test_sentences_lose_no_text(texts):
    assert "".join("".join(cut(*texts)).split()) == "".join("".join(texts).split())


def test_places_are_proper_and_a_noun_inside_a_name_is_not():
    texts = ["we would like to find a hotel for the night if we can, or go to the Hilton Hotel"] * 9
    assert proper_terms(Tokens.of(pl.Series(texts))).to_list() == ["hilton"]


def test_nothing_is_proper_where_all_nouns_have_capitals():
    texts = ["ich habe meine Karte verloren und brauche ein Passwort"] * 9
    assert proper_terms(Tokens.of(pl.Series(texts))).is_empty()


def test_stems_are_those_that_saved_models_hold():
    # Each of these has changed between releases of the stemmer.
    words = pl.Series(["added", "emergency", "evening", "international", "skis"])
    assert stems(words).to_list() == ["add", "emergenc", "evening", "internat", "ski"]
