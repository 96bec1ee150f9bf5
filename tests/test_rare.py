import random
from types import SimpleNamespace

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from scipy import sparse

import callsift
from callsift.core import shelf
from callsift.reasons.context import fitting, rare
from callsift.reasons.context.model import ContextModel
from callsift.reasons.context.offshoots import settled
from callsift.reasons.context.pool import Survey
from callsift.reasons.context.segments import Segments

LOST = "phone handset mobile stolen thief lost block sim police insurance claim replacement"
GERMAN = "ich möchte meine rechnung bezahlen und habe leider noch keine antwort von ihnen bekommen"
OPTIONS = {"encoder": "words", "mask": False}


def salad(label, words, count, seed=0):
    """Conversations that share their words, and no sentence."""
    rng = random.Random(seed)
    return [
        {
            "id": f"{label}{at}",
            "labels": [label],
            "turns": [
                {"speaker": speaker, "text": " ".join(rng.sample(words.split(), 5))}
                for speaker in ["customer", "agent"] * 3
            ],
        }
        for at in range(count)
    ]


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """A tenth of the real sizes, so that the first fit clusters under one rare conversation."""
    monkeypatch.setattr(rare, "_LARGE", 1_000)
    monkeypatch.setattr(rare, "_CLUSTERED_SEGMENTS", 600)
    monkeypatch.setattr(fitting.fit, "__defaults__", (150,))


@pytest.fixture(scope="module")
def common(make_chats):
    return make_chats(4_000)


@pytest.fixture(scope="module")
def chats(common):
    return common + salad("lost", LOST, 16)


def test_a_fair_sample_alone_misses_the_rare_reason(chats, monkeypatch):
    monkeypatch.setattr(rare, "_LARGE", 5_000)
    assert callsift.evaluate(callsift.analyze(chats, **OPTIONS), chats).label_f1["lost"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_reason_is_found_and_named(chats, seed):
    analysis = callsift.analyze(chats, seed=seed, **OPTIONS)
    scores = callsift.evaluate(analysis, chats)
    assert min(scores.label_f1.values()) > 0.95
    assert scores.reasons == 5
    (reason,) = analysis.reasons.filter(conversations=16).rows(named=True)
    assert set(reason["name"].lower().split()) <= set(LOST.split())


@pytest.mark.parametrize("count", [2, 4, 5, 7])
def test_the_count_that_is_asked_for_holds(chats, count):
    scores = callsift.evaluate(callsift.analyze(chats, reasons=count, **OPTIONS), chats)
    assert scores.reasons == count
    assert scores.labels_found >= min(count, 5) - (count < 4)


def test_strays_in_another_language_are_no_reason(common):
    given = common + salad("german", GERMAN, 16)
    assert callsift.evaluate(callsift.analyze(given, **OPTIONS), given).reasons == 4


def test_row_order_and_disk_change_nothing(chats, monkeypatch):
    one = callsift.analyze(chats, **OPTIONS)
    monkeypatch.setattr(shelf, "HELD_BYTES", 100_000)
    other = callsift.analyze(chats[::-1], **OPTIONS)
    assert_frame_equal(one.assignments, other.assignments, check_row_order=False)
    method = one.model.method
    reloaded = ContextModel.from_parts(*method.to_parts())
    assert np.array_equal(reloaded.wording.counts.toarray(), method.wording.counts.toarray())


@pytest.mark.parametrize("text", ["Where is my refund?", "Hello"])
def test_a_large_export_of_one_text_runs(text):
    given = [{"id": str(at), "turns": [{"text": text}]} for at in range(1_200)]
    assert callsift.analyze(given, **OPTIONS).reasons["conversations"].max() == 1_200


def test_unrelated_rare_reasons_share_no_theme(chats):
    roaming = "roaming abroad travel holiday spain border data bundle network foreign tariff zone"
    reasons = callsift.analyze(chats + salad("roaming", roaming, 16), **OPTIONS).reasons
    assert reasons.filter(conversations=16)["theme_id"].n_unique() == 2


def test_a_reason_that_was_first_mixed_with_a_larger_phase_stays_and_the_phase_goes():
    def survey(states, themes):
        # Every other conversation is of reason 0 and has the phase; 40 are of the small reason.
        owners = np.repeat(np.arange(440), [2, 1] * 200 + [1] * 40)
        path = np.array([0, states["phase"], 0] * 200 + [states["small"]] * 40)
        matters = sparse.csr_array(np.eye(3, dtype=np.float32)[np.minimum(path, 1)])
        counts = sparse.csr_array((len(themes) + 1, 3))
        model = SimpleNamespace(themes=np.array(themes))
        return Survey(model, Segments(owners, path), counts, matters, owners, path)

    first, second = (
        survey({"phase": 1, "small": 1}, [0, 1]),
        survey({"phase": 1, "small": 2}, [0, 1, 2]),
    )
    assert settled(first, second, None)[0].tolist() == [0, -1, 1]
