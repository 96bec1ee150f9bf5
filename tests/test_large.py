"""The path that large exports take, forced on small ones."""

import errno
import gc
import json
import random
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import callsift
import callsift.api.analyze as analyze_api
from callsift import CallsiftError, labelling
from callsift.core import shelf
from callsift.core.corpus import Corpus
from callsift.privacy import Masker
from callsift.read import read
from callsift.store import spreadsheet_csv

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs SIGKILL and /dev/full")


@pytest.fixture(scope="module")
def chats(make_chats):
    rng, chats = random.Random(1), make_chats(260)
    for chat in chats:
        chat |= {"handle_seconds": rng.randint(30, 600), "agent": rng.choice(["Ana", "Bo"])}
        chat["date"] = f"2026-03-{rng.randint(1, 28):02}"
        chat["turns"][1]["text"] += f" Write to user{rng.randint(0, 99)}@example.com"
    return [*chats, {"id": "silent", "turns": []}]


@pytest.fixture
def on_disk(monkeypatch, tmp_path):
    """Returns the folder of checkpoints."""

    def shelved(*inputs, **more):
        reading = read(*inputs, **more)
        return replace(reading, corpus=shelf.gathered(reading.corpus.batches(400)))

    monkeypatch.setenv("CALLSIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(shelf, "HELD_BYTES", 0)
    monkeypatch.setattr(analyze_api, "read", shelved)
    monkeypatch.setattr("callsift.store.corpus.ROW_GROUP", 150)
    monkeypatch.setattr(spreadsheet_csv, "_ROWS_AT_ONCE", 70)
    return tmp_path / "cache" / "unfinished"


def analyze(chats, **options):
    return callsift.analyze(chats, encoder="words", cost_per_hour=30, **options)


def files(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != "manifest.json"]
    return {
        path.relative_to(folder).as_posix(): (
            pl.read_parquet(path).rows() if path.suffix == ".parquet" else path.read_bytes()
        )
        for path in paths
    }


@pytest.fixture(scope="module")
def expected(chats, tmp_path_factory):
    return files(analyze(chats).save(tmp_path_factory.mktemp("held") / "result"))


def interrupted(chats, stage, **options):
    def progress(said):
        if said.startswith(stage):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyze(chats, progress=progress, **options)


@pytest.mark.parametrize("seed", range(5))
def test_a_corpus_on_disk_is_the_same_corpus(chats, seed, monkeypatch):
    rng, corpus = np.random.default_rng(seed), read(chats).corpus
    monkeypatch.setattr(shelf, "HELD_BYTES", int(rng.integers(0, 9000)))
    kept = shelf.gathered(corpus.batches(int(rng.integers(5, 900))))
    assert isinstance(kept, shelf.ShelvedCorpus)
    for name in ("offsets", "sizes", "keys"):
        assert np.array_equal(getattr(kept, name), getattr(corpus, name))
    rows = rng.integers(0, len(corpus), seed * 20)
    for got, wanted in [
        (kept.take(rows), corpus.take(rows)),
        (shelf.joined([*kept.batches(int(rng.integers(5, 900)))]), corpus),
    ]:
        for name in ("conversations", "turns", "metadata"):
            assert getattr(got, name).equals(getattr(wanted, name))


@pytest.mark.parametrize("seed", range(4))
def test_copies_of_one_text_take_their_fair_part_of_a_sample(seed):
    texts = pl.Series(["hi"] * 3000 + [f"text {number}" for number in range(7000)])
    rows = Corpus.of_texts(texts).sample_rows(1000, seed)
    assert 250 < (rows < 3000).sum() < 350


def test_the_result_is_the_same_from_disk(chats, expected, on_disk, tmp_path):
    analysis = analyze(chats)
    assert isinstance(analysis.state.corpus, shelf.ShelvedCorpus)
    assert files(analysis.save(tmp_path / "a")) == expected
    assert not any(on_disk.iterdir())
    loaded = callsift.load(tmp_path / "a")
    assert isinstance(loaded.state.corpus, shelf.ShelvedCorpus)
    assert loaded.turns.equals(analysis.turns)
    assert files(loaded.save(tmp_path / "b")) == expected


@pytest.mark.parametrize("method", ["elda", "word-lda"])
def test_other_methods_give_the_same_from_disk(chats, method, request, tmp_path):
    held = analyze(chats, method=method, reasons=4).save(tmp_path / "held")
    request.getfixturevalue("on_disk")
    assert files(analyze(chats, method=method, reasons=4).save(tmp_path / "disk")) == files(held)


@pytest.mark.parametrize("stage", ["Masking personal details: ", "Labelling", "Working out"])
def test_an_interrupted_run_does_only_what_is_left(
    chats, expected, on_disk, tmp_path, monkeypatch, stage
):
    masked, mask = [], Masker.mask
    monkeypatch.setattr(Masker, "mask", lambda own, it: masked.append(len(it)) or mask(own, it))
    interrupted(chats, stage)
    kept = b"".join(path.read_bytes() for path in on_disk.iterdir())
    assert kept and b"@example" not in kept
    said = []
    assert files(analyze(chats, progress=said.append).save(tmp_path / "out")) == expected
    assert sum(masked) == len(chats)
    assert sum("Picking up" in line for line in said) == 1
    assert ("Finding reasons" in said) == stage.startswith("Masking")
    assert not any(on_disk.iterdir())


def test_damaged_checkpoints_are_made_again(chats, expected, on_disk, tmp_path):
    interrupted(chats, "Working out")
    rng = random.Random(0)
    for path in on_disk.iterdir():
        content = bytearray(path.read_bytes())
        content[rng.randrange(len(content))] ^= 1
        path.write_bytes(rng.choice([content, content[:100], b""]))
    assert files(analyze(chats).save(tmp_path / "out")) == expected


@pytest.mark.parametrize("change", ["text", "seed", "key"])
def test_checkpoints_of_other_work_are_not_used(chats, request, tmp_path, monkeypatch, change):
    other, seed = json.loads(json.dumps(chats)), int(change == "seed")
    if change == "text":
        other[5]["turns"][1]["text"] = "Where is my parcel?"
    with monkeypatch.context() as patch:
        patch.setenv("CALLSIFT_PSEUDONYM_KEY", "other" if change == "key" else "test")
        wanted = files(analyze(other, seed=seed).save(tmp_path / "held"))
    request.getfixturevalue("on_disk")
    interrupted(chats, "Working out")
    monkeypatch.setenv("CALLSIFT_PSEUDONYM_KEY", "other" if change == "key" else "test")
    assert files(analyze(other, seed=seed).save(tmp_path / "out")) == wanted


def test_checkpoints_go_with_an_analysis_that_is_never_saved(chats, on_disk):
    analysis = analyze(chats)
    assert any(on_disk.iterdir())
    del analysis
    gc.collect()
    assert not any(on_disk.iterdir())


def test_a_cache_that_cannot_be_written_only_costs_time(chats, expected, on_disk, tmp_path):
    on_disk.parent.write_text("not a folder")
    assert files(analyze(chats).save(tmp_path / "out")) == expected


def test_masking_and_labelling_in_one_pass_gives_the_same(chats, on_disk):
    analysis = analyze(chats)
    model, corpus = analysis.model, shelf.gathered(read(chats).corpus.batches(300))
    run = labelling.Run.over(corpus, print)
    masked, labels = labelling.mask_and_label(model.masker, model.method, corpus, run)
    assert np.array_equal(masked.keys, analysis.state.corpus.keys)
    assert labels.shares.equals(analysis.state.fitted.shares)


def test_no_room_for_the_turns_is_explained(chats, on_disk, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shelf.tempfile, "TemporaryFile", full)
    with pytest.raises(CallsiftError, match=r"No space left.*TMPDIR"):
        analyze(chats)


@posix
@pytest.mark.parametrize("name", ["turns.parquet", "conversations.csv", "state/shares.parquet"])
def test_a_full_disk_loses_nothing(chats, expected, on_disk, tmp_path, monkeypatch, name):
    opened = type(tmp_path).open
    folder = analyze(chats).save(tmp_path / "results" / "out")
    analysis = analyze(chats, seed=1)

    def filling(path, mode="r", *more, **options):
        full = mode == "wb" and path.as_posix().endswith(f"new/{name}")
        return opened(type(path)("/dev/full") if full else path, mode, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(type(tmp_path), "open", filling)
        with pytest.raises(CallsiftError, match="No space left"):
            analysis.save(folder)
    assert files(folder) == expected
    assert list(folder.parent.iterdir()) == [folder]
    del analysis
    gc.collect()
    assert any(on_disk.iterdir())


_KILLED_WHILE_SAVING = """
import os, signal, sys
from callsift.store import write_folder
write_folder(sys.argv[1], {"a": b"new", "b": lambda file: os.kill(os.getpid(), signal.SIGKILL)})
"""


@posix
def test_the_next_save_clears_what_a_killed_one_left(tmp_path):
    from callsift.store import write_folder

    folder = write_folder(tmp_path / "out", {"a": b"old"})
    done = subprocess.run([sys.executable, "-c", _KILLED_WHILE_SAVING, folder])
    assert done.returncode == -signal.SIGKILL
    assert (folder / "a").read_bytes() == b"old" and len(list(tmp_path.iterdir())) == 2

    def beside(file):  # a save that is still running is left alone
        write_folder(tmp_path / "other", {"a": b""})
        file.write(b"newer")

    write_folder(folder, {"a": beside})
    assert (folder / "a").read_bytes() == b"newer"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other", "out"]
