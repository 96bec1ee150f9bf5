import json
import random
import re
import warnings
import zlib

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import callsift
from callsift.cli import main
from callsift.core.defaults import ENCODER
from callsift.encode import default, late
from callsift.encode.choice import open_encoder
from callsift.reasons.context.counterparts import counterparts
from callsift.text import language
from callsift.text.language import languages_of, shares_of
from callsift.text.language_names import LanguageWarning, in_words

# Model-written. In each language: an opening, a closing, frames, and three subjects' words.
WORDS = {
    "en": (
        "Hello, how can I help you today?",
        "Thank you, that is all.",
        ["I have a question about the {} and the {}", "Can you please look at my {} with the {}"],
        ["refund money bank receipt", "password link screen key", "parcel courier depot driver"],
    ),
    "de": (
        "Guten Tag, wie kann ich Ihnen helfen?",
        "Vielen Dank, das ist alles.",
        ["Ich habe eine Frage zu {} und auch zu {}", "Können Sie bitte nach {} oder {} schauen"],
        [
            "Erstattung Geld Sparkasse Quittung",
            "Kennwort Verweis Bildschirm Schlüssel",
            "Paket Bote Lager Fahrer",
        ],
    ),
    "zh": (
        "您好吗？",  # noqa: RUF001
        "谢谢您。",
        ["我想问一下{}和{}", "请您看看我的{}与{}"],
        ["退 钱 银 据", "密 链 屏 钥", "包 递 仓 车"],
    ),
}
SENSES = {
    word.lower(): sense
    for *_, subjects in WORDS.values()
    for sense, word in enumerate(" ".join(subjects).split())
}


class Bilingual:
    """Knows what the subjects' words mean, but sees more of the language than of them."""

    def encode(self, texts):
        vectors = np.zeros((len(texts), 80), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"[\u4e00-\u9fff]|\w+", text.lower()):
                if word in SENSES:
                    vector[[SENSES[word], 12 + SENSES[word] // 4]] += 1
                else:
                    vector[16 + zlib.crc32(word.encode()) % 60] += 0.1
            vector[76 + bool(re.search(r"Ich|Sie", text)) + 2 * (max(text) > "\u4e00")] += 2
        return vectors


def sentence(rng, code, label):
    _, _, frames, subjects = WORDS[code]
    return rng.choice(frames).format(*rng.sample(subjects[label].split(), 2))


def chats(seed=0, **counts):
    rng, made = random.Random(seed), []
    for code, count in counts.items():
        for number in range(count):
            texts = [sentence(rng, code, number % 3) for _ in range(3)]
            turns = [
                {"speaker": ("agent", "customer")[at % 2], "text": text}
                for at, text in enumerate([WORDS[code][0], *texts, WORDS[code][1]])
            ]
            made.append({"id": f"{code}{number}", "labels": [str(number % 3)], "turns": turns})
    return made


def sentences(seed=0, **counts):
    rng = random.Random(seed)
    return [
        {"text": sentence(rng, code, number % 3), "label": str(number % 3)}
        for code, count in counts.items()
        for number in range(count)
    ]


def texts_of(rows):
    return pl.Series([row["text"] for row in rows])


@pytest.fixture
def opened(monkeypatch):
    """The names of the encoders that were asked for. Each gets the stand-in."""
    names = []

    def stand_in(choice, *_):
        names.append(choice)
        return open_encoder(Bilingual())

    monkeypatch.setattr(late, "open_encoder", stand_in)
    return names


@pytest.mark.parametrize("counts", [{"de": 30}, {"zh": 2}, {"en": 90, "de": 10, "zh": 20}])
def test_each_text_gets_its_language_in_any_order(counts):
    texts = texts_of(sentences(**counts))
    expected = [code for code, count in counts.items() for _ in range(count)]
    assert languages_of(texts).to_list() == expected
    assert languages_of(texts.reverse()).to_list() == expected[::-1]


def test_english_with_strays_and_misspellings_needs_no_identifier(monkeypatch):
    monkeypatch.setattr(language, "_identifier", None)
    odd = ["pasword resett plz", "ok", "", None, "[NAME] 12345678901234", "a.b@example.com"]
    texts = pl.concat([texts_of(sentences(en=200, de=2, zh=1)), pl.Series(odd)])
    assert shares_of(languages_of(texts)) == {"en": 1}
    assert languages_of(texts.clear()).is_empty()


@pytest.mark.parametrize("text", ["track parcel", "a zebra sings opera", "pasword resett"])
def test_a_few_english_keywords_are_english(text):
    assert languages_of(pl.Series([text])).to_list() == ["en"]


def test_a_long_greeting_in_english_hides_no_language(opened):
    made = chats(de=30)
    for chat in made:
        chat["turns"].insert(0, {"speaker": "bot", "text": WORDS["en"][0] * 30})
    assert "German" in callsift.analyze(made, mask=False).notes[0]


def test_languages_in_words():
    assert in_words({"de": 1.0}) == "German"
    assert in_words({"en": 0.62, "de": 0.38}) == "English (62%) and German (38%)"
    many = dict.fromkeys(["de", "fr", "it", "nl", "da", "sv", "pl", "tr"], 0.125)
    assert in_words(many).endswith("Dutch (12%) and 4 other languages")


def test_a_named_encoder_is_kept():
    assert default.choose_encoder(None, {"en": 1}) == (ENCODER, [])
    choice, (note,) = default.choose_encoder("words", {"de": 1})
    assert choice == "words"
    assert "German" in note
    assert "leave out --encoder" in note


def test_the_command_picks_a_multilingual_encoder_and_says_so(opened, tmp_path, capsys):
    source = tmp_path / "chats.jsonl"
    source.write_text("".join(json.dumps(chat) + "\n" for chat in chats(de=60)))
    assert main(["analyze", str(source), "-o", str(tmp_path / "out")]) == 0
    assert opened == ["sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
    line = "The text is in German, so the encoder is a multilingual one"
    assert line in capsys.readouterr().err
    assert line in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "counts", [{"en": 90, "de": 90}, {"en": 162, "de": 18}, {"de": 75, "zh": 60, "en": 30}]
)
def test_reasons_follow_meaning(counts, tmp_path):
    fitted, new = chats(**counts), chats(1, **dict.fromkeys(counts, 9))
    analysis = callsift.analyze(fitted, encoder=Bilingual(), mask=False)
    assert callsift.evaluate(analysis, fitted).acc == 1
    analysis.save(tmp_path / "out")
    later = callsift.assign(tmp_path / "out", new, encoder=Bilingual())
    assert callsift.evaluate(later, new).acc == 1
    assert not any("never saw" in note for note in later.notes)
    again = callsift.analyze(fitted[::-1], encoder=Bilingual(), mask=False)
    assert sorted(again.assignments.rows()) == sorted(analysis.assignments.rows())


def test_a_language_that_the_model_never_saw_gets_no_old_reason_and_a_note():
    analysis = callsift.analyze(chats(en=60), encoder="words", mask=False)
    new = chats(1, en=6, de=6)
    for chat in new:
        chat["turns"].append({"speaker": "agent", "text": "Bank"})  # known by chance
    later = callsift.assign(analysis, new)
    known = analysis.reasons.filter(pl.col("reason_id") != "other")["reason_id"].to_list()
    labelled = later.assignments.filter(pl.col("reason_id").is_in(known))["conversation_id"]
    assert set(labelled) == {f"en{number}" for number in range(6)}
    assert any("never saw German (50%)" in note for note in later.notes)


@pytest.mark.parametrize("seed", range(20))
def test_any_terms_get_a_counterpart_or_keep_themselves(seed):
    rng = np.random.default_rng(seed)
    count, width = rng.integers(3, 12), rng.integers(1, 9)
    said = sparse.csr_array((rng.random((2 * count, width)) < rng.random()).astype(np.float32))
    spoken = np.append([0, 1, 2], rng.integers(3, size=count - 3))
    spellings = pl.Series(rng.choice(list(SENSES), width))
    found = counterparts(spellings, said, np.arange(2 * count) // 2, spoken, Bilingual())
    assert len(found) == width
    assert set(found) <= set(range(width))


def test_concepts_and_their_classifier_follow_meaning(opened, tmp_path):
    rows = sentences(en=60, de=60, zh=60)
    callsift.concepts(rows, concepts=3, mask=False).save(tmp_path / "out")
    result = callsift.Concepts.load(tmp_path / "out")
    assert opened == ["sentence-transformers/paraphrase-multilingual-mpnet-base-v2"]
    assert "multilingual" in result.notes[0]
    assert callsift.evaluate(result, rows).acc == 1
    new = [f"{row['text']} 1" for row in sentences(1, zh=3, de=3)]
    answers = callsift.classify(result, new)["concept_id"].to_list()
    assert answers == result.sentences["concept_id"][:3].to_list() * 2


def test_languages_with_subjects_of_their_own_keep_them_apart():
    rows = sentences(en=90)[::3] + sentences(de=90)[1::3]
    result = callsift.concepts(rows, concepts=2, encoder=Bilingual(), mask=False)
    assert callsift.evaluate(result, rows).acc == 1


def test_classify_warns_of_a_language_that_its_encoder_may_not_know(tmp_path, capsys):
    result = callsift.concepts(sentences(en=60), concepts=3, encoder="words")
    with warnings.catch_warnings(action="error"):
        callsift.classify(result, sentences(1, en=5))
    with pytest.warns(LanguageWarning, match="never saw German"):
        callsift.classify(result, sentences(de=5))
    (source := tmp_path / "new.txt").write_text("\n".join(texts_of(sentences(zh=5))), "utf-8")
    assert main(["classify", str(result.save(tmp_path / "out")), str(source)]) == 0
    assert "Note: The model never saw Chinese" in capsys.readouterr().err
