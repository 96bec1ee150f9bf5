import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import callsift
from callsift import CallsiftError
from callsift.cli import main
from callsift.core import shelf
from callsift.encode import open_encoder
from callsift.read import read
from callsift.reasons.topics import model, words


def analyze(chats, method="elda", **options):
    return callsift.analyze(chats, method=method, **{"encoder": "words", "mask": False} | options)


def saying(*texts):
    return [{"id": str(at), "turns": [{"text": text}]} for at, text in enumerate(texts)]


def in_order(analysis):
    return analysis.assignments.sort("conversation_id", "reason_id")


@pytest.fixture(scope="module")
def chats(make_chats):
    return make_chats(200)


@pytest.fixture(scope="module", params=["elda", "word-lda"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def analysis(chats, method):
    return analyze([*chats, {"id": "mute", "turns": [{"text": "Hm."}]}], method)


def test_the_services_are_found(analysis, chats):
    scores = callsift.evaluate(analysis, chats)
    assert scores.labels_found == 4
    assert scores.micro_f1 > 0.9
    assert analysis.assignments.filter(reason_id="other")["conversation_id"].to_list() == ["mute"]


def test_assignments_are_the_topics_from_the_mean_up_renormalised(analysis):
    matrix = analysis.tables["conversation_topics"]
    cells = matrix.unpivot(index="conversation_id", variable_name="reason_id", value_name="share")
    share = pl.col("share")
    dominant = cells.filter(share >= share.mean(), pl.col("conversation_id") != "mute")
    expected = dominant.with_columns(share / share.sum().over("conversation_id"))
    found = analysis.assignments.filter(pl.col("reason_id") != "other")
    assert_frame_equal(found, expected, check_row_order=False, abs_tol=1e-4)
    on = ["conversation_id", "reason_id"]
    assert analysis.turns.join(analysis.assignments, on=on, how="anti").is_empty()


def test_a_large_corpus_on_disk_shows_a_fair_draw_of_its_topics(analysis, chats, monkeypatch):
    monkeypatch.setattr(shelf, "HELD_BYTES", 1)
    monkeypatch.setattr(model, "_SHOWN_CONVERSATIONS", 50)
    one, other = (
        analysis.model.method.explain(shelf.gathered(read(given).corpus.batches(500)))
        for given in (chats, chats[::-1])
    )
    drawn, every = one.tables["conversation_topics"], analysis.tables["conversation_topics"]
    assert drawn.height == 50
    assert "fair draw of 50 conversations" in one.notes[-1]
    assert_frame_equal(drawn, other.tables["conversation_topics"], check_row_order=False)
    same = every.join(drawn, on="conversation_id", how="semi")
    assert_frame_equal(drawn, same, check_row_order=False)


def test_the_tables_agree_with_each_other(analysis):
    decay, matrix = analysis.tables["decay"], analysis.tables["topic_items"]
    assert decay["coverage"].is_sorted(descending=True)
    assert decay["coverage"].sum() == pytest.approx(200 / 201, abs=1e-4)
    assert (decay["in_tail"].mean() < 0.4) == any("No count" in it for it in analysis.notes)
    assert matrix[decay["reason_id"].to_list()].to_numpy().sum(axis=0) == pytest.approx(1, abs=1e-3)
    keys = analysis.tables["key_items"].filter(reason_id="r1")
    assert keys["score"][0] == matrix["r1"].max()
    assert keys["item"][0] in matrix.filter(r1=keys["score"][0])["item"]


def test_reloading_batches_and_row_order_change_nothing(analysis, chats, method, tmp_path):
    folder = analysis.save(tmp_path / "result")
    mine = in_order(analysis).filter(pl.col("conversation_id") != "mute")
    assert_frame_equal(in_order(callsift.assign(folder, chats)), mine, check_exact=True)
    alone = in_order(callsift.assign(folder, chats[7:8]))
    assert_frame_equal(alone, mine.filter(conversation_id="c7"), check_exact=True)
    again = analyze([{"id": "mute", "turns": [{"text": "Hm."}]}, *chats[::-1]], method)
    assert_frame_equal(in_order(again), in_order(analysis), check_exact=True)


def test_topics_that_no_conversation_has_stay_as_empty_reasons(chats, tmp_path):
    analysis = analyze(chats[:60], reasons=15)
    assert analysis.reasons.height == 16
    assert analysis.reasons.filter(pl.col("reason_id") != "other")["conversations"].min() == 0
    assert (analysis.save(tmp_path / "result") / "report.html").exists()


class ByAngle:
    def encode(self, texts):
        angles = np.radians(
            [float(text.split()[-1]) if text[-1].isdigit() else 180 for text in texts]
        )
        return np.column_stack([np.cos(angles), np.sin(angles)])


def test_a_cluster_is_labelled_by_the_utterance_nearest_its_centroid():
    texts = [f"angle {angle}" for angle in (0, 10, 30, *[31] * 3, 90)]
    analysis = analyze(saying(*texts), encoder=ByAngle(), eps=0.1, eps_scale="cosine", min_pts=3)
    # The copies pull the centroid to 22 degrees. Without them it would be nearest to 10.
    assert analysis.tables["clusters"].rows() == [(0, 6, "angle 30", "angle 31", "angle 0")]
    assert analysis.reasons["key_utterances"][0] == "angle 30"
    assert analysis.assignments["reason_id"].to_list() == ["r1"] * 6 + ["other"]


def test_utterances_are_sentences_or_turns():
    chats = saying(*["Track my parcel. Cancel my contract."] * 5)
    assert analyze(chats).tables["clusters"].height == 2
    assert analyze(chats, utterances="turns").tables["clusters"].height == 1


def test_the_baseline_counts_lemmas_within_its_limits():
    chats = saying("The TRAINS left, refund", "a train is leaving, refund", "a hotel refund")

    def vocabulary(**options):
        return analyze(chats, "word-lda", **options).tables["topic_items"]["item"].to_list()

    assert vocabulary() == ["leave", "train"]
    assert vocabulary(least_word_count=1) == ["leave", "train", "hotel"]
    assert vocabulary(most_word_share=1, most_words=1) == ["refund"]


@pytest.mark.parametrize(
    ("method", "advice"), [("elda", "lower --min-pts"), ("word-lda", "lower --least-word-count")]
)
def test_finding_nothing_says_what_to_change(method, advice):
    with pytest.raises(CallsiftError, match=advice):
        analyze(saying("my parcel", "a refund", "?", "hotel", "train", "taxi", "bus"), method)


def test_the_last_count_is_kept_when_none_complies(chats):
    analysis = analyze(chats, k_min=2, k_max=4)
    assert analysis.reasons.height == 5
    assert any("raise --k-max" in note for note in analysis.notes)
    with pytest.raises(CallsiftError, match="--k-min 70 is above --k-max 60"):
        analyze(chats, k_min=70)


def test_a_missing_extra_says_what_to_install(chats, monkeypatch):
    monkeypatch.setitem(sys.modules, "lemminflect", None)
    words._lemmatiser.cache_clear()
    with pytest.raises(CallsiftError, match="pip install textblob lemminflect"):
        analyze(chats, "word-lda")


def test_the_grid_encodes_once_and_scores_as_evaluate_does(chats):
    class Counting:
        calls = 0

        def encode(self, texts):
            self.calls += 1
            return open_encoder("words").encode(texts)

    encoder, shared = Counting(), {"eps_scale": "cosine", "k_max": 6, "mask": False}
    grid = {"min_pts": [5, 5000], "eps": [1.5, 0.2], "score": "share_error"}
    table = callsift.grid_search(chats, chats, encoder=encoder, **grid, **shared)
    assert encoder.calls == 1
    assert table["min_pts", "eps"].rows() == [(5, 0.2), (5, 1.5), (5000, 1.5), (5000, 0.2)]
    assert table["overlap"].null_count() == 2
    scores = callsift.evaluate(analyze(chats, eps=0.2, **shared), chats).to_dict()
    best = table.drop("min_pts", "eps", "clusters").row(0, named=True)
    assert best == pytest.approx({name: scores[name] for name in best})
    with pytest.raises(CallsiftError, match="needs one label"):
        callsift.grid_search(chats, chats, score="acc")


def test_the_grid_as_a_command(chats_file, capsys):
    given = ["--encoder", "words", "--k-max", "5", "--min-pts", "3", "--eps", "0.4", "0.5"]
    assert main(["grid-search", str(chats_file), "--truth", str(chats_file), *given]) == 0
    assert sorted(pl.read_csv(capsys.readouterr().out.encode())["eps"]) == [0.4, 0.5]
