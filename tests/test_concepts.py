import csv
import io
import json
import random

import numpy as np
import polars as pl
import pytest

import callsift
from callsift import CallsiftError
from callsift.cli import main
from callsift.concept import reason_concepts
from callsift.concept.embedding import fitting, thrift
from callsift.concept_result import Concepts, holds_concepts, score_concepts
from callsift.encode import open_encoder

# Model-written.
REQUESTS = {
    "refund": ["refund my money", "money refund missing", "send the refund money"],
    "password": ["reset my password", "password reset link", "forgot password reset"],
    "parcel": ["track my parcel", "parcel courier track", "track the late parcel"],
}
OPENERS = ["please", "can you", "I want to", "hello,", "kindly", "help me", "I need to", "just"]
TRUTH = [
    {"text": f"{opener} {request}", "label": label}
    for label, requests in REQUESTS.items()
    for request in requests
    for opener in OPENERS
]
TEXTS = [row["text"] for row in TRUTH]
NEW = ["my refund money is late", "track parcel", "a zebra sings opera", "reset the password"]


def found(texts=TEXTS, **options):
    return callsift.concepts(texts, **{"encoder": "words", "concepts": 3} | options)


@pytest.fixture(scope="module")
def result():
    return found()


@pytest.fixture
def folder(result, tmp_path):
    return result.save(tmp_path / "out")


def id_of(result, text):
    return callsift.classify(result, [text])["concept_id"].item()


def rewrite(path, change, **dialect):
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        rows = change(list(reader))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, reader.fieldnames, **dialect)
        writer.writeheader()
        writer.writerows(rows)


def test_finds_and_names_the_classes(result):
    assert score_concepts(result, TRUTH).acc == 1
    assert result.concepts.columns[:3] == ["concept_id", "name", "sentences"]
    names = " ".join(result.concepts["name"]).lower()
    assert all(label in names for label in REQUESTS)
    assert set("\n".join(result.concepts["typical_sentences"]).splitlines()) <= set(TEXTS)


def test_quality_on_public_data(public_data, default_encoder):
    truth = public_data / "dstc11_insurance.jsonl.gz"
    scores = score_concepts(callsift.concepts(truth, encoder=default_encoder), truth)
    assert scores.acc > 0.6
    assert scores.nmi > 0.83


def test_blank_and_equal_rows_keep_their_place_and_count():
    result = found(["", TEXTS[0].upper() + "!", *TEXTS, None, TEXTS[0]])
    ids = result.sentences["concept_id"].to_list()
    assert result.sentences["row"].to_list() == list(range(1, len(TEXTS) + 5))
    assert ids[0] == ids[-2] == "other"
    assert ids[1] == ids[2] == ids[-1] == "c1"
    assert result.concepts["sentences"].to_list() == [26, 24, 24, 2]


def test_row_order_changes_nothing(result):
    shuffled = found(random.Random(0).sample(TEXTS, len(TEXTS)))
    assert shuffled.concepts.equals(result.concepts)
    assert callsift.classify(shuffled, NEW).equals(callsift.classify(result, NEW))


@pytest.mark.parametrize("size", [1, 2, 3, 10])
@pytest.mark.parametrize("count", [None, 1, 2, 50])
def test_a_few_sentences_get_a_result(size, count, tmp_path):
    texts = ["?", "yes", *TEXTS[::9]][-size:]
    result = found(texts, concepts=count)
    assert result.concepts["sentences"].sum() == size
    assert result.concepts.height == min(count or result.concepts.height, size)
    again = callsift.classify(result.save(tmp_path / "out"), texts)
    assert again["concept_id"].equals(result.sentences["concept_id"])


def test_the_classifier_agrees_alone_in_a_batch_and_after_a_reload(result, folder):
    together = callsift.classify(result, NEW)
    assert together.columns == ["text", "concept_id", "name", "confidence"]
    assert pl.concat(callsift.classify(result, text) for text in NEW).equals(together)
    assert callsift.classify(folder, NEW).equals(together)
    assert callsift.classify(folder / "model", NEW).equals(together)
    assert Concepts.load(folder).concepts.equals(result.concepts)
    assert together["concept_id"][0] == id_of(result, TEXTS[0])
    assert together.row(2)[1:3] == ("other", "None of these")
    assert together["confidence"][2] < 0.5 < together["confidence"][1]


def test_another_encoder_is_refused(folder):
    class Other:
        def encode(self, texts):
            return np.ones((len(texts), 1024))

    with pytest.raises(CallsiftError, match="not the encoder"):
        callsift.classify(folder, NEW, encoder=Other())


def test_personal_details_reach_no_file_and_text_stays_text(tmp_path):
    private, markup = "refund to jo.bloggs@example.com", "=1+1 </script><b>refund"
    folder = found([*TEXTS, private, markup]).save(tmp_path / "out")
    assert not any(b"bloggs" in path.read_bytes() for path in folder.rglob("*.*"))
    assert "bloggs" not in callsift.classify(folder, [private])["text"].item()
    assert "</script><b>" not in (folder / "report.html").read_text(encoding="utf-8")
    assert "'=1+1" in (folder / "sentences.csv").read_text(encoding="utf-8")
    assert Concepts.load(folder).sentences["text"][-1] == markup
    assert found([*TEXTS, private], mask=False).sentences["text"][-1] == private


def test_many_sentences_need_few_vectors(monkeypatch):
    class Counting:
        texts = 0

        def encode(self, texts):
            self.texts += len(texts)
            return open_encoder("words").encode(texts)

    monkeypatch.setattr(thrift, "_ALWAYS", 0)
    monkeypatch.setattr(fitting, "_SAMPLE", 800)
    endings = [f"{a} {b}" for a in ("now", "soon", "again", "too") for b in OPENERS[::2]]
    truth = [row | {"text": f"{row['text']} {ending}"} for row in TRUTH for ending in endings]
    encoder = Counting()
    assert score_concepts(found(truth, encoder=encoder), truth).acc == 1
    assert encoder.texts < len(truth) / 2


def test_corrections_saved_by_a_spreadsheet_are_learned(result, folder, tmp_path):
    refund, parcel = id_of(result, TEXTS[0]), id_of(result, TEXTS[-1])

    def correct(rows):
        for row in rows:
            if "courier" in row["text"]:
                row["concept_id"] = "Courier"
        rows[0]["concept_id"], rows[1]["concept_id"], rows[2]["concept_id"] = parcel, "other", ""
        return [*rows[::-1], {"text": "invoice copy to jo@example.com", "concept_id": "Invoice"}]

    rewrite(folder / "sentences.csv", correct, delimiter=";")
    saved = callsift.concepts(folder).save(tmp_path / "new")
    asked = [*TEXTS[:3], "courier parcel track now", "an invoice copy", NEW[0]]
    answers = callsift.classify(folder, asked)
    assert answers["concept_id"].to_list() == [parcel, "other", refund, "c4", "c5", refund]
    assert answers["name"][3:5].to_list() == ["Courier", "Invoice"]
    assert callsift.classify(saved, asked).equals(answers)
    assert Concepts.load(saved).sentences["text"].to_list() == [*TEXTS, "invoice copy to [EMAIL]"]


def test_concepts_can_be_renamed_joined_and_deleted(folder):
    rewrite(folder / "concepts.csv", lambda rows: [rows[0] | {"name": "One"}, *rows[1:]])
    assert Concepts.load(folder).concepts.row(0)[:3] == ("c1", "One", 24)
    rewrite(folder / "concepts.csv", lambda rows: [rows[0], rows[1] | {"name": "one"}])
    assert Concepts.load(folder).concepts[:, :3].rows() == [
        ("c1", "One", 48),
        ("other", "None of these", 24),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [rows[0] | {"concept_id": "c9"}, *rows[1:]], "row 1: .* no concept c9"),
        (lambda rows: [rows[0] | {"concept_id": name} for name in "AB"], "different concepts"),
        (lambda rows: [], "No row"),
    ],
)
def test_unclear_corrections_are_refused(folder, change, message):
    rewrite(folder / "sentences.csv", change)
    with pytest.raises(CallsiftError, match=message):
        Concepts.load(folder)


def test_labels_are_matched_by_text_within_the_split(folder):
    wrong = [{"text": text, "label": "x", "split": "train"} for text in [*TEXTS[::2], "more"]]
    scores = score_concepts(folder, [*wrong, *(row | {"split": "test"} for row in TRUTH[::-1])])
    assert holds_concepts(folder)
    assert (scores.acc, scores.sentences, scores.only_in_truth) == (1, 72, 37)
    assert score_concepts(folder, TRUTH[2:]).to_dict()["only_in_result"] == 2
    with pytest.raises(CallsiftError, match="No sentence"):
        score_concepts(folder, wrong[-1:])


def test_the_commands(tmp_path, capsys, monkeypatch):
    source, out = tmp_path / "in.jsonl", str(tmp_path / "out")
    source.write_text("\n".join(map(json.dumps, TRUTH)))
    assert main(["concepts", str(source), "-o", out, "--encoder", "words"]) == 0
    assert "Sentences: 72." in capsys.readouterr().out
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"track parcel\n\n")))
    assert main(["classify", out, "-"]) == 0
    header, first, blank = csv.reader(capsys.readouterr().out.splitlines())
    assert header == ["text", "concept_id", "name", "confidence"]
    assert "track" in first[2].lower() or "parcel" in first[2].lower()
    assert blank[:2] == ["", "other"]


def test_the_requests_of_an_analysis(make_chats, tmp_path):
    analysis = callsift.analyze(make_chats(120), encoder="words")
    said = analysis.turns.filter(pl.col("text").str.contains("forgot my password"))
    reason = said["reason_id"].mode()[0]
    folder = analysis.save(tmp_path / "analysis")
    texts = found(folder, reason=reason).sentences["text"]
    assert texts.str.contains("password").mean() > 0.9
    assert found(analysis).sentences.height > 2 * len(texts)
    with pytest.raises(CallsiftError, match="r99"):
        found(folder, reason="r99")


def test_concepts_inside_reasons():
    asked = {"I want to book a table.": 6, "What is the entrance fee?": 3, "Thanks, bye": 1}
    rows = [
        (case, case, speaker, said, "r1")
        for case, text in enumerate(text for text, count in asked.items() for _ in range(count))
        for speaker, said in (("customer", text), ("agent", "Can I take your loyalty card?"))
    ]
    turns = pl.DataFrame(rows, ["case", "draw", "speaker", "text", "reason_id"], orient="row")
    sizes = pl.DataFrame({"reason_id": ["r1"], "conversations": [50]})
    words = open_encoder("words")
    table = reason_concepts(turns, sizes, words)
    assert table.rows() == [
        ("r1", "r1.1", "Book table", 30, 0.6, "I want to book a table."),
        ("r1", "r1.2", "Entrance fee", 15, 0.3, "What is the entrance fee?"),
    ]
    for nothing in turns.clear(), turns.filter(speaker="agent"), turns.tail(2), turns.head(1):
        assert reason_concepts(nothing, sizes, words).schema == table.schema


def test_a_file_named_after_a_customer_is_not_named_in_the_result(tmp_path):
    source = tmp_path / "jo.bloggs@example.com.txt"
    source.write_text("track my parcel\nreset my password\n")
    folder = callsift.concepts(source, encoder="words").save(tmp_path / "out")
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"jo.bloggs" in path.read_bytes()] == []
