# ruff: noqa: RUF001
import numpy as np
import polars as pl
import pytest
from test_scripts_support import LANGUAGES

from callsift.describe import describe_reasons
from callsift.describe.concepts import describe_concepts
from callsift.encode import open_encoder
from callsift.text.wording import folded, wording
from callsift.text.words import are_empty_abroad, words_of


def described(chats):
    rows = [(at, *turn, reason) for at, (reason, turns) in enumerate(chats) for turn in turns]
    turns = pl.DataFrame(rows, ["conversation", "speaker", "text", "reason"], orient="row")
    themes = np.array([0, 1, 2, 2])
    return describe_reasons(turns, turns["reason"].to_numpy(), themes, open_encoder("words"))


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_name_has_its_subject_and_no_filler_at_an_edge(code):
    language, lists = LANGUAGES[code], wording(code)
    reasons = described(language.chats(48))
    for reason, (subject, *said) in zip(reasons, language.reasons, strict=True):
        name, subject = folded(pl.Series([reason.name, subject]))
        assert subject in name
        words = words_of(pl.Series([reason.name]), code)["word"]
        assert {words[0], words[-1]} & set(lists.fillers) <= set(lists.negations)
        assert code not in ("zh", "ja") or " " not in name
        assert reason.key_utterances[0] in said[:3]
    assert " and " not in reasons[3].theme


@pytest.mark.parametrize(
    ("code", "text", "name"),
    [
        ("de", "Hallo, mein Paket ist leider nicht angekommen.", "Paket nicht angekommen"),
        ("de", "Ja, die E-Mail-Adresse funktioniert nicht.", "E-Mail-Adresse funktioniert nicht"),
        ("fr", "Bonjour, c'est pour un changement d'adresse.", "Changement d'adresse"),
        ("tr", "Merhaba, iade talebi için yardım istiyorum.", "İade talebi"),
        ("zh", "你好，我想取消我的订单，谢谢。", "取消订单"),
        ("ja", "すみません、ログインできませんので、教えてください。", "ログインできません"),
        ("hi", "नमस्ते, मुझे डिलीवरी शुल्क के बारे में बताइए।", "डिलीवरी शुल्क"),
    ],
)
def test_a_name_is_spelled_as_it_was_said(code, text, name):
    others = [chat for chat in LANGUAGES[code].chats(16) if chat[0] in (0, 3)]
    own = [(1, [("customer", text)])] * 6
    assert described([*others, *own, (2, [("customer", "...")])])[1].name == name


def test_a_mixed_corpus_is_named_in_its_commonest_language():
    counts = {"de": 48, "fr": 32, "es": 32}
    chats = [chat for code, count in counts.items() for chat in LANGUAGES[code].chats(count)]
    # The last reason is never heard in German.
    reasons = described(chat for at, chat in enumerate(chats) if at >= 48 or chat[0] < 3)
    assert [it.name for it in reasons[:3]] == [it.name for it in described(chats[:48])[:3]]
    assert "actura" in reasons[3].name


def test_a_concept_of_courtesies_alone_is_named_by_its_sentence():
    texts = ["好的，谢谢。"]
    names, _ = describe_concepts(texts, np.array([1]), np.array([0]), open_encoder("words"))
    assert names == ["好的，谢谢"]


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_greeting_has_no_subject_and_a_request_has(code):
    language = LANGUAGES[code]
    greeting, _, _, thanks = language.courtesies
    asked = [text for reason in language.reasons for text in reason[1:]]
    empty = are_empty_abroad(pl.Series([greeting, thanks, *asked]))
    assert empty.tolist() == [True, True] + [False] * len(asked)
