"""The short cuts for one conversation give what the way for many gives."""

import hashlib
import os
import random

import polars as pl
import pytest
from huggingface_hub import try_to_load_from_cache

from callsift.core.corpus import Corpus
from callsift.encode import converted
from callsift.encode.model_files import downloaded
from callsift.privacy import Masker
from callsift.text.tokens import Tokens

PIECES = [
    *["my name is", "Ngozi", "Okafor", "don't", "refund", "16:45", "[NAME]", "?", " ", "\n"],
    *["ade@example.com", "020 7946 0958", "été", "我叫王伟", "\uff11\uff12\uff13", "شكرا", "\xa0"],
]


def random_texts(count):
    draw = random.Random(0)
    return pl.Series([" ".join(draw.choices(PIECES, k=draw.randint(1, 9))) for _ in range(count)])


def spelled(tokens):
    words = tokens.written.gather(tokens.ids).to_list()
    return [words[a:b] for a, b in zip(tokens.offsets, tokens.offsets[1:], strict=False)]


def test_a_few_texts_have_the_tokens_that_they_have_among_many():
    texts = random_texts(300)
    few = [row for at in range(0, 300, 5) for row in spelled(Tokens.of(texts[at : at + 5]))]
    assert few == spelled(Tokens.of(texts))


def test_a_few_texts_are_masked_as_among_many(monkeypatch):
    def masked(texts):
        return Masker().mask(Corpus.of_texts(texts)).turns["text"].to_list()

    texts = random_texts(1_500)
    few = [text for at in range(0, 1_500, 30) for text in masked(texts[at : at + 30])]
    monkeypatch.setattr("callsift.privacy.masker._PART_BYTES", 40_000)
    assert few == masked(texts) != texts.to_list()


@pytest.mark.parametrize("name", ["owner/model", "owner/absent"])
@pytest.mark.parametrize("file", ["onnx/model.onnx", "old.json", "absent.json"])
def test_downloads_are_found_where_the_hub_finds_them(tmp_path, monkeypatch, name, file):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    for stored in ("refs/main", "snapshots/abc/onnx/model.onnx", "snapshots/012/old.json"):
        path = tmp_path / "models--owner--model" / stored
        path.parent.mkdir(parents=True)
        path.write_text("abc")
    assert str(downloaded(name, file)) == str(try_to_load_from_cache(name, file))


def test_a_large_file_is_read_again_only_once_it_has_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLSIFT_CACHE", str(tmp_path))
    monkeypatch.setattr(converted, "_LARGE_BYTES", 0)
    path, reads, sha256 = tmp_path / "weights", [], converted._sha256
    monkeypatch.setattr(converted, "_sha256", lambda it: reads.append(it) or sha256(it))
    for second, content in enumerate([b"old", b"new"]):
        path.write_bytes(content)
        os.utime(path, (second, second))
        found = {converted.file_digest(path) for _ in range(3)}
        assert found == {hashlib.sha256(content).hexdigest()}
    assert len(reads) == 2
