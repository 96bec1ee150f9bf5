"""An input that is read in many parts gives what it gives in one."""

import csv
import gzip
import io
import json
import random
import zipfile
from datetime import datetime, timedelta

import pandas as pd
import polars as pl
import pytest
from conftest import SHARED

import callsift
from callsift.core import shelf
from callsift.core.corpus import Corpus
from callsift.core.errors import CallsiftError
from callsift.read import ReadOptions, read, runs
from callsift.read.containers import files, json_text
from callsift.read.polls import agreed

SAID = ["Where is my parcel?", "One moment, please.", 'It says "late",\nagain', "Café <b>x</b>"]
ODD = ["", "*** Mira joined ***", "(10:00:01) Al: hi\n(10:00:09) Mira: hello", "Thanks\n> old"]
TIMES = ["%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M:%S", "%m/%d/%Y %H:%M", "%H:%M", "%M:%S", "%M%S000"]
PARTIES = [("customer", "agent"), ("Speaker 0", "Speaker 1"), ("Al Reed", "Mira Kade"), ("", "")]


def outcome(source, options=None):
    try:
        reading = read(source() if callable(source) else source, options)
    except CallsiftError as error:
        return str(error)
    corpus = shelf.joined(list(reading.corpus.batches(10**9)))
    return (
        *(frame.to_dicts() for frame in (corpus.conversations, corpus.turns, corpus.metadata)),
        corpus.metadata.columns,
        reading.corpus.sizes.tolist(),
        reading.notes,
        reading.roles.rows(),
        [(it.format, it.turns, it.ledger.rows, it.ledger.columns) for it in reading.accounts],
    )


@pytest.fixture
def in_parts(monkeypatch):
    def in_parts(source, part_bytes, options=None):
        with monkeypatch.context() as patch:
            patch.setattr(runs, "PART_BYTES", part_bytes)
            patch.setattr(shelf, "HELD_BYTES", part_bytes // 2)
            patch.setattr(files, "_CHUNK_BYTES", 254)
            return outcome(source, options)

    return in_parts


def chats(rng):
    """Usual values, and now and then the one that settles or spoils a whole column."""

    def rarely(usual, *others):
        return rng.choice(others) if rng.random() < 0.04 else usual

    spelling, parties = rng.choice(TIMES), rng.choice(PARTIES)
    lengths = rng.choice([("1,234", "212,5"), ("0.01", "3"), ("212", "4:10"), ("95", "")])
    for number in range(rng.randint(8, 16)):
        begun = datetime(2025, 3, rarely(2, 13), rng.choice([9, 23]), rng.randrange(60))
        turns = [
            {
                "speaker": rarely(parties[at % 2], "bot", "Tom (Support)"),
                "text": rarely(rng.choice(SAID), *ODD),
                "time": rarely(f"{begun + timedelta(seconds=40 * at):{spelling}}", "", "soon"),
                "type": rarely("question", "message", "transfer", "note"),
            }
            for at in range(rng.randint(1, 5))
        ]
        fields = {"ticket_id": rarely(f"t{number}", "t1", ""), "duration": rarely(*lengths)}
        yield fields | {"agent": rarely("Mira Kade", ""), "queue": rng.choice("AB")}, turns


def table(rng, rows):
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=rng.choice(",;\t"), lineterminator=rng.choice(["\n", "\r\n"])
    )
    header = list(rows[0])
    lines = [list(row.values()) for row in rows]
    for odd in ([], header, ["Total", "7"], ["x"] * 12):
        if rng.random() < 0.15:
            lines.insert(rng.randrange(len(lines)), odd)
    footer = rng.choice([[], [[], ["Made by me"]], [["Total", "7"], []]])
    writer.writerows([*rng.choice([[], [["Export"], []]]), header, *lines, *footer])
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8", "cp1252", "utf-16"]))


def turn_rows(rng):
    rows = [fields | turn for fields, turns in chats(rng) for turn in turns]
    order = rng.choice(["as said", "newest first", "by time", "shuffled"])
    if order == "shuffled":
        rng.shuffle(rows)
    rows = sorted(rows, key=lambda row: row["time"]) if order == "by time" else rows
    return rows[::-1] if order == "newest first" else rows


def one_table(rng, folder):
    (folder / "a.csv").write_bytes(table(rng, turn_rows(rng)))
    return folder / "a.csv"


def overlapping_tables(rng, folder):
    rows, seed = turn_rows(rng), rng.random()
    for name, some in (("a.csv", rows[: len(rows) // 2 + 2]), ("b.csv", rows[len(rows) // 2 :])):
        (folder / name).write_bytes(table(random.Random(seed), some))
    return folder


def transcript_cells(rng, folder):
    def cell(turns):
        lines = [f"[{it['time']}] {it['speaker'] or 'Al'}: {it['text']}" for it in turns]
        return "\n".join(["Channel: chat\n"] * (rng.random() < 0.1) + lines)

    rows = [fields | {"transcript": cell(turns)} for fields, turns in chats(rng)]
    (folder / "a.csv").write_bytes(table(rng, rows))
    return folder / "a.csv"


def records(rng):
    name = rng.choice(["turns", "messages"])
    extras = [{}] * 20 + [{"customer": {"name": "Al"}}, {"customer": "Al"}, {"tags": ["a", "b"]}]
    return [fields | {name: turns} | rng.choice(extras) for fields, turns in chats(rng)]


def json_file(rng, folder):
    found = records(rng)
    lines = "\n".join(json.dumps(it) + "\n" * (rng.random() < 0.1) for it in found)
    text = rng.choice([lines, lines, json.dumps(found), json.dumps(found, indent=1)])
    if rng.random() < 0.3:
        at = rng.randrange(len(text) // 2, len(text))
        text = text[:at] + text[at + rng.choice([3, 10**6]) :]
    (folder / "a.json.gz").write_bytes(gzip.compress(text.encode()))
    return folder / "a.json.gz"


def zip_of_files(rng, folder):
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        for number, record in enumerate(records(rng)):
            archive.writestr(f"{number}.json", json.dumps(record)[: rng.choice([9] + [None] * 9)])
    return folder / "a.zip"


def events(rng, folder):
    lines = [
        {"sender_id": row["ticket_id"], "event": "user", "text": row["text"], "timestamp": at}
        for at, row in enumerate(turn_rows(rng))
    ]
    return lambda: iter(lines)


def frame(rng, folder):
    found = rng.choice([turn_rows, turn_rows, records])(rng)
    pl.DataFrame(turn_rows(rng)).write_parquet(folder / "a.parquet", row_group_size=7)
    polars = pl.DataFrame(turn_rows(rng))
    return rng.choice([pd.DataFrame(found), folder / "a.parquet", polars, polars.lazy()])


KINDS = [one_table, overlapping_tables, transcript_cells, json_file, zip_of_files, events, frame]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_the_size_of_the_parts_plays_no_part(kind, seed, tmp_path, in_parts):
    rng = random.Random(f"{kind.__name__} {seed}")
    source = kind(rng, tmp_path)
    options = ReadOptions(
        date_order=rng.choice([None, "day-first"]),
        decimal_mark=rng.choice([None, "point"]),
        agents=rng.choice([(), (), ("Mira Kade",)]),
        metadata=rng.choice([None, None, [{"ticket_id": "t2", "queue": "C", "aht": 7}]]),
    )
    assert in_parts(source, rng.choice([600, 1500, 3000]), options) == outcome(source, options)


@pytest.mark.skipif(not (SHARED / "samples").is_dir(), reason="the samples are not at hand")
def test_the_public_samples_in_parts(in_parts):
    whole = outcome(SHARED / "samples")
    assert len(whole[0]) > 50
    assert in_parts(SHARED / "samples", 8000) == whole


def test_one_late_value_settles_the_parts_before_it(tmp_path, in_parts):
    lines = [f"{at};01/02/2025;1,250;Où ?" for at in range(40)] + ["40;13/02/2025;2,5;Où ?"]
    (tmp_path / "a.csv").write_text("\n".join(["id;date;aht;text", *lines]), "utf-8")
    conversations = in_parts(tmp_path / "a.csv", 500)[0]
    assert conversations[0] == {"id": "0", "date": datetime(2025, 2, 1), "handle_seconds": 1.25}


def test_one_late_letter_settles_the_encoding(tmp_path, in_parts):
    (tmp_path / "a.csv").write_bytes(b"id,text\n" + b"1,plain\n" * 200 + b"2,caf\xe9\n")
    assert in_parts(tmp_path / "a.csv", 500)[1][-1]["text"] == "café"


def test_a_long_array_is_read_item_by_item(tmp_path, in_parts, monkeypatch, make_chats):
    (tmp_path / "a.json").write_text(json.dumps(make_chats(12)))
    whole = outcome(tmp_path / "a.json")
    monkeypatch.setattr(json_text, "_MOST_TURNS", 3)
    assert in_parts(tmp_path / "a.json", 4000) == whole


def test_a_large_input_is_shelved_and_says_how_far_it_is(chats_file, monkeypatch):
    told = []
    assert isinstance(read(chats_file, None, told.append).corpus, Corpus)
    assert not told
    converted, inspected = callsift.convert(chats_file), repr(callsift.inspect(chats_file))
    monkeypatch.setattr(shelf, "HELD_BYTES", 1000)
    monkeypatch.setattr(runs, "PART_BYTES", 30_000)
    monkeypatch.setattr(runs, "_TELLING_SECONDS", 0)
    assert len(read(chats_file, None, told.append).corpus.parts) > 2
    assert "Reading chats.jsonl: 120 so far" in told
    assert callsift.convert(chats_file) == converted
    assert repr(callsift.inspect(chats_file)) == inspected


@pytest.mark.parametrize(
    ("column", "values", "kept"),
    [
        ("turn", (1, 2, 1), 2),
        ("time", ("10:00:05", "10:00:09", "10:00:05"), 2),
        ("time", ("10:01:00", "10:01:00", "10:01:00"), 3),
        ("queue", "AAA", 3),
    ],
)
def test_a_copied_row_counts_once_where_it_cannot_have_been_said_twice(column, values, kept):
    said = [("customer", "Yes"), ("agent", "Sure?"), ("customer", "Yes")]
    rows = [
        {"chat_id": "a", "speaker": speaker, "text": text, column: value}
        for (speaker, text), value in zip(said, values, strict=True)
    ]
    reading = read(rows)
    assert reading.corpus.turns["text"].to_list() == ["Yes", "Sure?", "Yes"][:kept]
    assert any("rows that repeat another" in note for note in reading.notes) == (kept == 2)


def test_chains_of_replies(tmp_path, in_parts):
    answered = {1: "", 2: "1.0", 3: "2.0", 4: "3.0", 5: "99.0", 10: ""}
    answered |= dict.fromkeys((11, 12, 13, 14), "10.0") | {16: "11.0"}
    lines = [
        f"{post},{post % 2 == 1},Tue Oct 31 22:{post + 10}:47 +0000 2017,post {post},{parent}"
        for post, parent in answered.items()
    ]
    random.Random(0).shuffle(lines)
    header = "tweet_id,inbound,created_at,text,in_response_to_tweet_id"
    (tmp_path / "a.csv").write_text("\n".join([header, *lines]))
    found = {
        one["id"]: [int(turn["text"][5:]) for turn in one["turns"]]
        for one in callsift.convert(tmp_path / "a.csv")
    }
    alone = {str(post): [post] for post in (10, 12, 13, 14)}
    assert found == {"1": [1, 2, 3, 4], "11": [11, 16], "99": [5]} | alone
    assert in_parts(tmp_path / "a.csv", 400) == outcome(tmp_path / "a.csv")


@pytest.mark.parametrize("seed", range(20))
def test_every_part_gets_the_answers_of_the_whole(seed):
    rng = random.Random(seed)
    margins = [[rng.randint(-3, 3) for _ in range(64)] for _ in range(rng.randint(2, 9))]

    def walk(own, poll):
        question = 1  # each answer chooses the next
        while question < 64:
            question = 2 * question + poll(own[question])
        return question

    whole = walk([sum(it) for it in zip(*margins, strict=True)], lambda margin: margin > 0)
    assert set(agreed(lambda part, poll: walk(margins[part], poll), len(margins))) == {whole}
