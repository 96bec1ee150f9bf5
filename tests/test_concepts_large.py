import random
from pathlib import Path

import polars as pl
import pytest

import callsift
from callsift import CallsiftError
from callsift.api import sentences


@pytest.fixture(scope="module")
def analysis(make_chats):
    return callsift.analyze(make_chats(120), encoder="words")


@pytest.mark.parametrize("seed", range(10))
def test_a_sample_is_whole_conversations_whatever_the_batches_and_their_order(seed):
    chance = random.Random(seed)
    ids = [f"c{at}" for at in range(60) for _ in range(chance.randint(1, 5))]
    turns, most = pl.DataFrame({"conversation_id": ids}).with_row_index(), chance.randint(10, 200)
    whole, total = sentences._sample([turns], most)
    pieces = list(turns.iter_slices(chance.randint(1, 30)))
    chance.shuffle(pieces)
    assert sentences._sample(pieces, most)[0].sort("index").equals(whole)
    assert whole.equals(turns.join(whole, on="conversation_id", how="semi").sort("index"))
    assert min(most, total) - 5 < whole.height <= most
    assert total == len(ids)


def test_a_large_analysis_and_its_folder_give_the_same_sample(analysis, tmp_path, monkeypatch):
    whole = callsift.concepts(analysis, encoder="words")
    monkeypatch.setattr(sentences, "_SAMPLE_TURNS", 200)
    some, saved = (
        callsift.concepts(source, encoder="words")
        for source in (analysis, analysis.save(tmp_path / "result"))
    )
    assert some.sentences.equals(saved.sentences)
    assert 0 < some.sentences.height < whole.sentences.height / 2
    assert "from a sample" in saved.notes[0]
    assert not any("sample" in note for note in whole.notes)
    assert callsift.classify(some, analysis).height == whole.sentences.height


def test_too_much_is_refused(analysis, tmp_path, monkeypatch):
    found = callsift.concepts(analysis, encoder="words")
    monkeypatch.setattr(sentences, "_MOST_SENTENCES", 20)
    monkeypatch.setattr(sentences, "_MOST_BYTES", 100)
    (tmp_path / "many.txt").write_text("where is my refund\n" * 10)
    for inputs in analysis, ["where is my refund"] * 21, tmp_path / "many.txt":
        with pytest.raises(CallsiftError, match="than the limit"):
            callsift.classify(found, inputs)


def test_a_result_without_turns_has_no_sentences(tmp_path):
    model = callsift.load_model(Path(__file__).parent / "stored" / "format-1")
    folder = callsift.assign(model, [{"id": "a", "turns": []}]).save(tmp_path / "silent")
    with pytest.raises(callsift.CallsiftError, match="no sentences"):
        callsift.concepts(folder, encoder="words")
