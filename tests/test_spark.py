import os
import random
import signal
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from importlib import import_module
from subprocess import check_output
from types import SimpleNamespace

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from test_spark_support import cluster, need_spark

import callsift
from callsift import CallsiftError
from callsift.insight import theme_table, totals
from callsift.options.costing import CostOptions
from callsift.report.breakdown import Breakdown

COUNT = 900
OPTIONS = {"cost_per_hour": 30, "cost_by_queue": {"Billing": 45}, "yearly_volume": 10**6}
ODD = "sales.region `x`"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    need_spark()
    with cluster(tmp_path_factory.mktemp("spark")) as started:
        yield started


@pytest.fixture(scope="module")
def spark(session):
    """With a pool of a third of the conversations, and several batches."""
    import callsift.spark

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("callsift.spark.pool.CONVERSATIONS", COUNT // 3)
        patch.setattr("callsift.spark.pool.BYTES", (0, 10**9))
        patch.setattr("callsift.spark.rows.BATCH_BYTES", 250_000)
        yield callsift.spark


@pytest.fixture(scope="module")
def turns(make_chats):
    rng, rows = random.Random(0), []
    for chat in make_chats(COUNT):
        at = datetime(2025, 3, 1, tzinfo=UTC) + timedelta(minutes=rng.randrange(60 * 24 * 40))
        fields = {
            "queue": rng.choice(["Billing", "Care"]),
            "agent_name": rng.choice(["Mira Kade", "Tom Ruiz"]),
            "wrap_up": rng.choice([chat["labels"][0], "General"]),
            ODD: rng.choice(["north", None]),
        }
        chat["turns"][-2]["text"] += f", write to kim{rng.randrange(99)}@example.com"
        for turn in chat["turns"]:
            at += timedelta(seconds=rng.randrange(1, 60))
            rows.append({"conversation_id": chat["id"], "sent_at": at, **turn, **fields})
    return pl.DataFrame(rows)


def spread(session, table, partitions=2):
    shuffled = table.sample(fraction=1, shuffle=True, seed=partitions)
    return session.createDataFrame(shuffled.to_arrow()).repartition(partitions)


@pytest.fixture(scope="module")
def result(spark, session, turns):
    return spark.analyze(spread(session, turns), encoder="words", **OPTIONS)


@pytest.fixture(scope="module")
def saved(result, tmp_path_factory):
    return result.save(tmp_path_factory.mktemp("results") / "march")


@pytest.fixture(scope="module")
def local(saved, turns):
    return callsift.assign(saved, turns)


def collected(frame):
    table = frame.toDF(*(f"c{at}" for at in range(len(frame.columns)))).toArrow()
    moments = pl.selectors.datetime().dt.replace_time_zone(None)
    return pl.DataFrame(table.rename_columns(frame.columns)).with_columns(moments)


def assert_same_labels(result, local):
    number = pl.int_range(1, pl.len() + 1).over("conversation_id")
    for frame, expected in (
        (result.assignments, local.assignments),
        (result.conversations, local.conversations),
        (result.turns, local.turns.with_columns(turn=number)),
    ):
        assert_frame_equal(
            collected(frame),
            expected,
            check_row_order=False,
            check_column_order=False,
            check_exact=True,
        )
    assert collected(result.reasons).equals(local.reasons)


def test_every_row_is_as_on_one_machine(result, local):
    assert 200 < result.sample.conversations.height < 400
    assert len(result.model.reasons) >= 4
    assert_same_labels(result, local)
    assert ODD in result.conversations.columns
    assert local.turns["text"].str.contains("[EMAIL]", literal=True).sum() == COUNT
    assert local.conversations["agent_name"].str.starts_with("agent-").all()


def test_the_report_has_the_totals_of_all_conversations(result, local, saved):
    ours, theirs = result._tables, local._tables
    assert totals(ours) == totals(theirs)
    assert theme_table(ours).equals(theme_table(theirs))
    for name in ("timeline", "trend", "pairs"):
        assert getattr(Breakdown(ours), name).rows() == getattr(Breakdown(theirs), name).rows()
        assert getattr(Breakdown(ours), name).height > 1
    assert result.tables["codes"].equals(local.tables["codes"])

    about = pl.read_excel(saved / "report.xlsx", sheet_name="About")
    facts, sample = dict(about.rows()), result.sample.conversations.height
    assert (facts["Conversations"], facts["Turns"]) == ("900", f"{local.turns.height:,}")
    assert "all 900 conversations" in facts["Totals and sample"]
    assert f"a sample of {sample}," in facts["Totals and sample"]
    assert facts["Yearly figures"].startswith("The 900 ")
    assert not {"conversations.csv", "turns.parquet"} & {it.name for it in saved.iterdir()}
    assert "@example.com" not in (saved / "report.html").read_text()


def test_the_fit_ignores_row_order_and_partitions(spark, session, turns, result):
    again = spark.analyze(spread(session, turns, 5), encoder="words", **OPTIONS)
    assert again.sample.turns.equals(result.sample.turns)
    assert again.model.to_parts().settings == result.model.to_parts().settings
    assert again._tables.reasons.equals(result._tables.reasons)


def test_edits_reach_every_executor_even_if_one_is_killed(
    spark, session, turns, result, tmp_path, monkeypatch
):
    moved = result.sample.conversations["conversation_id"][0]
    edits = [
        {"merge": ["r1", "r2"], "name": "Both"},
        {"split": "r3"},
        {"move_conversation": [moved], "to": "other"},
    ]
    model = callsift.edit(result.sample, edits).model
    send, mark = spark.spread._sent, tmp_path / "killed"

    def send_and_kill(*given):
        sent = send(*given)

        def run(batches, schema):
            assert import_module("polars").thread_pool_size() == 1
            for at, batch in enumerate(sent().run(batches, schema)):
                yield batch
                if at == 1 and not mark.exists():
                    # The executor started the daemon that forked this worker.
                    executor = check_output(["ps", "-o", "ppid=", str(os.getppid())], text=True)
                    mark.write_bytes(check_output(["ps", "-wwo", "args=", executor.strip()]))
                    assert "CoarseGrainedExecutorBackend" in mark.read_text()
                    os.kill(int(executor), signal.SIGKILL)
                    os._exit(1)

        return lambda: SimpleNamespace(run=run)

    monkeypatch.setattr(spark.spread, "_sent", send_and_kill)
    edited = spark.assign(model, spread(session, turns))
    assert session.sparkContext.applicationId in mark.read_text()
    local = callsift.assign(model, turns)
    assert_same_labels(edited, local)
    assert "Both" in local.reasons["name"]
    assert local.assignments.filter(conversation_id=moved)["reason_id"].to_list() == ["other"]


def test_nested_turns_with_missing_and_shared_ids(spark, session, saved, make_chats):
    chats = make_chats(600, seed=1)
    for number, chat in enumerate(chats):
        chat["id"] = {0: None, 1: " ", 2: "twice", 3: "twice"}.get(number, chat["id"])
        chat["handle_seconds"] = 100.0 + number
        chat["date"] = datetime(2025, 4, 1 + number % 30, 23, 30, tzinfo=UTC)
    table = pl.DataFrame([*chats, chats[0]])
    frame = spread(session, table).selectExpr("*", "map('plan', 'basic') as attributes")
    result = spark.assign(saved, frame)
    local = callsift.assign(saved, table.with_columns(plan=pl.lit("basic")))
    ours = collected(result.conversations)
    assert ours["conversation_id"].n_unique() == 601
    assert "Rows with no id, each read as a conversation: 3." in result.notes
    unnamed = pl.col("conversation_id").str.replace("no-id-.*", "")
    assert_frame_equal(
        ours.with_columns(unnamed),
        local.conversations.with_columns(unnamed),
        check_row_order=False,
        check_column_order=False,
    )
    assert collected(result.reasons).equals(local.reasons)


def test_what_one_row_settles_holds_in_every_batch(
    spark, session, saved, make_chats, tmp_path, monkeypatch
):
    monkeypatch.setattr(spark.rows, "BATCH_BYTES", 20_000)
    rows = [
        {
            "transcript": "\n".join(f"{it['speaker']}: {it['text']}" for it in chat["turns"]),
            "date": "03/04/2025" if number else "13/04/2025",
            "handle time": "0.25" if number else "600",  # alone, a fraction would be of a day
        }
        for number, chat in enumerate(make_chats(150, seed=2))
    ]
    result = spark.assign(saved, spread(session, pl.DataFrame(rows)))
    ours = collected(result.conversations)
    assert ours["conversation_id"].n_unique() == 150
    assert set(ours["date"]) == {datetime(2025, 4, 3), datetime(2025, 4, 13)}
    assert set(ours["given_seconds"]) == {0.25, 600}
    # The driver held all of these, so the folder is the usual one.
    assert_same_labels(result, callsift.load(result.save(tmp_path / "april")))


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda it: it.drop("sent_at"), "order_column="),
        (lambda it: it.with_columns(pl.col("sent_at").dt.truncate("1h")), "order_column="),
        (lambda it: it.drop("conversation_id"), "id_column="),
    ],
)
def test_turns_that_only_row_order_would_place_are_refused(spark, session, turns, change, advice):
    with pytest.raises(CallsiftError, match=advice):
        spark.analyze(spread(session, change(turns.head(500))), encoder="words")


def test_a_queue_too_small_for_the_sample(spark, session, turns, result):
    model = replace(result.model, costing=CostOptions(cost_by_queue={"Billing": 45, "Care": 30}))
    is_odd = pl.col("conversation_id") == "c7"
    frame = spread(
        session, turns.with_columns(queue=pl.when(is_odd).then(pl.lit("Night")).otherwise("queue"))
    )
    with pytest.raises(CallsiftError, match="their queue is 'Night'") as caught:
        spark.assign(model, frame)
    assert caught.value.__cause__ is not None  # it came from an executor
    rated = spark.assign(model, frame, cost_by_queue={"night": 60})
    (night,) = rated.conversations.where("queue = 'Night'").collect()
    assert night.cost == night.handle_minutes > 0


def test_each_entry_point_says_where_the_other_input_goes(spark, session, turns):
    with pytest.raises(CallsiftError, match=r"callsift\.spark\.analyze"):
        callsift.analyze(session.range(1))
    with pytest.raises(CallsiftError, match=r"use `callsift\.analyze`"):
        spark.analyze(turns)
