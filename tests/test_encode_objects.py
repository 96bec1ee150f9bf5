import random
import tracemalloc
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import callsift
from callsift import CallsiftError
from callsift.encode import bulk, cache, open_encoder


class Tensor:
    """Like torch's, it gives NumPy an array only once it is detached and off the GPU."""

    def __init__(self, rows, steps=()):
        self.rows, self.steps = rows, steps

    def __getattr__(self, step):
        if step not in ("detach", "cpu", "float"):
            raise AttributeError(step)
        return lambda: Tensor(self.rows, (*self.steps, step))

    def numpy(self):
        assert {"detach", "cpu"} <= set(self.steps)
        return np.array(self.rows)


def returning(make):
    return open_encoder(SimpleNamespace(encode=make))


@pytest.mark.parametrize(
    "form",
    [
        list,
        Tensor,
        lambda rows: list(map(Tensor, rows)),
        lambda rows: sparse.csr_array(np.array(rows)),
        lambda rows: pl.DataFrame(rows, orient="row"),
        lambda rows: np.array(rows, np.float16),
        lambda rows: np.array(rows) * 1e-9,
        lambda rows: np.array(rows) * 1e200,
    ],
)
def test_any_table_of_numbers_becomes_unit_vectors(form):
    rows = {"long": [3, 4], "a": [-2, 0], "": [0, 0]}
    vectors = returning(lambda texts: form([rows[text] for text in texts])).encode(list(rows))
    assert vectors.dtype == np.float32
    assert vectors == pytest.approx(np.array([[0.6, 0.8], [-1, 0], [0, 0]]))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (None, "shape"),
        ([1, 2], r"shape \(2,\) for 2 texts"),
        ([[1, 2]], "shape"),
        ([[], []], "shape"),
        (np.ones((2, 3, 4)), "shape"),
        ([[1], [1, 2]], "no table of numbers"),
        ({"dense": [[1], [2]]}, "a dict that is no table"),
        ([[1, np.nan], [1, 2]], "missing or infinite"),
    ],
)
def test_bad_output_is_explained(output, message):
    with pytest.raises(CallsiftError, match=message):
        returning(lambda _: output).encode(["a", "b"])


def test_a_changing_width_is_explained():
    encoder = returning(lambda texts: np.eye(len(texts)))
    encoder.encode(["a"])
    with pytest.raises(CallsiftError, match="of 1 numbers and then of 2"):
        encoder.encode(["a", "b"])


class Letters:
    def encode(self, texts):
        return [[text.count(letter) for letter in "abcdeflnoprsw"] for text in texts]


@pytest.mark.parametrize("choice", [3, b"words", Letters])
def test_what_cannot_encode_is_refused(choice):
    with pytest.raises(CallsiftError, match="The encoder cannot be"):
        open_encoder(choice)


def test_an_object_serves_a_whole_analysis(chats_file, tmp_path):
    folder = callsift.analyze(chats_file, encoder=Letters()).save(tmp_path / "result")
    assert "Letters (a Python object)" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(5))
def test_chunks_are_bounded_and_hold_each_text_once_in_any_order(monkeypatch, seed):
    monkeypatch.setattr(bulk, "_CHUNK_TEXTS", 7)
    monkeypatch.setattr(bulk, "_CHUNK_CHARACTERS", 30)
    chance, chunks = random.Random(seed), []
    texts = ["".join(chance.choices("abc", k=chance.choice([0, 2, 9, 40]))) for _ in range(200)]
    encoder = returning(lambda chunk: chunks.append(chunk) or Letters().encode(chunk))
    vectors = encoder.encode(texts)
    assert vectors.tolist() == [open_encoder(Letters()).encode([it])[0].tolist() for it in texts]
    assert sorted(text for chunk in chunks for text in chunk) == sorted(set(texts))
    assert all(len(chunk) <= 7 and len("".join(chunk[:-1])) < 30 for chunk in chunks)
    count = len(chunks)
    encoder.encode(texts[::-1])
    assert chunks[count:] == chunks[:count]


def test_a_long_job_tells_how_far_it_is_and_holds_little_beside_its_result():
    stages, texts = [], [str(number) for number in range(100_000)]
    wide = SimpleNamespace(encode=lambda chunk: np.ones((len(chunk), 256), np.float32))
    encoder = open_encoder(wide, stages.append)
    encoder.encode(texts[:5_000])
    assert not stages
    tracemalloc.start()
    vectors = encoder.encode(texts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.6 * vectors.nbytes
    assert 10 < len(set(stages)) == len(stages) <= 21
    assert stages[-1] == "Encoding 100,000 texts: 100%"


def test_a_full_cache_forgets_its_oldest_vectors(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLSIFT_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_MOST_RESULTS", 2)
    seen = []
    inner = SimpleNamespace(encode=lambda texts: seen.extend(texts) or np.ones((len(texts), 1)))
    for texts in (["a", "b", "c"], ["a", "b", "c"]):
        cache.CachedEncoder(inner, b"one").encode(texts)
    assert seen == ["a", "b", "c", "a"]
