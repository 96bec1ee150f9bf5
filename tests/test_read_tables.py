import csv
import gzip
import io
from datetime import datetime, timedelta

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import callsift
from callsift.core.errors import CallsiftError
from callsift.read import ReadOptions, read, read_table

CSV = """conversation_id,turn,speaker,timestamp,text,queue,handle_time,public
007,10,agent,2025-03-01T10:00:31Z,"One moment, please.",,212.5,true
123456789012345678,1,bot,2025-03-01T10:00:06Z,Welcome!,Billing,95,true
007,2,End-User,2025-03-01T10:00:05Z,Où est mon café?,Delivery,212.5,true
007,11,agent,2025-03-01T10:00:50Z,Second claim this month.,,212.5,false
123456789012345678,2,customer,2025-03-01T10:00:40Z,NA,Billing,95,true
"""
ROWS = list(csv.reader(io.StringIO(CSV)))
SEMICOLONS = "\n".join(";".join(row) for row in ROWS).replace("212.5", "212,5")
TABS = "\n".join("\t".join(row) for row in ROWS)
TEN = 1740823200


@pytest.fixture
def read_text(tmp_path):
    def read_text(data, **options):
        path = tmp_path / "chats.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read(path, ReadOptions(**options))

    return read_text


def assert_is_sample(corpus):
    assert corpus.conversations.rows() == [
        ("007", datetime(2025, 3, 1, 10, 0, 5), 212.5),
        ("123456789012345678", datetime(2025, 3, 1, 10, 0, 6), 95.0),
    ]
    assert corpus.turns.drop("end").rows() == [
        (0, "customer", "Où est mon café?", TEN + 5),
        (0, "agent", "One moment, please.", TEN + 31),
        (1, "bot", "Welcome!", TEN + 6),
        (1, "customer", "NA", TEN + 40),
    ]
    assert corpus.metadata["queue"].to_list() == ["Delivery", "Billing"]


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        CSV.encode("utf-8-sig"),
        CSV.replace("\n", "\r"),
        CSV.replace("\n", "\r\r\n"),
        CSV.replace("conversation_id,turn", " Conversation ID ,TURN"),
        CSV.replace("true\n", "true,\n"),
        "\n".join(", ".join(f'"{cell}"' for cell in row) for row in ROWS),
        CSV + "Total,26,,,,827.5,,\n",
        'Chat export\n"Made on\nMonday",by me\n\n' + CSV + ",,,\n\nTotal,5\n",
        CSV.replace("\n007,11", f"\n\n{','.join(ROWS[0])}\n007,11"),
        ("sep=;\n" + SEMICOLONS).encode("cp1252"),
        TABS.encode("utf-16"),
        gzip.compress(TABS.encode()),
    ],
    ids=range(13),
)
def test_files_as_people_save_them(read_text, data):
    reading = read_text(data)
    assert_is_sample(reading.corpus)
    assert any("private notes skipped: 1" in note for note in reading.notes)


def test_frames_records_and_parquet(tmp_path):
    types = {"conversation_id": pl.String}
    frame = pl.read_csv(CSV.encode(), schema_overrides=types, try_parse_dates=True)
    frame.write_parquet(tmp_path / "chats.parquet")
    frame.write_ndjson(tmp_path / "chats.jsonl")
    zoned = frame.with_columns(pl.col("timestamp").dt.convert_time_zone("Asia/Kolkata"))
    for source in (frame, zoned.lazy(), frame.to_dicts(), *tmp_path.iterdir()):
        assert_is_sample(read(source).corpus)
    pandas = pytest.importorskip("pandas")
    assert_is_sample(read(pandas.DataFrame(frame.to_dicts()).set_index("conversation_id")).corpus)


def test_missing_values_in_frames():
    pandas = pytest.importorskip("pandas")
    columns = {"id": [1.0, 1.0, float("nan")], "text": ["a", None, "b"]}
    for frame in (pl.DataFrame(columns), pandas.DataFrame(columns)):
        corpus = read(frame).corpus
        assert corpus.conversations["id"].to_list() == ["1", "no-id-2"]
        assert corpus.turns["text"].to_list() == ["a", "b"]


def test_excel(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "chats.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Exported on Monday")
        sheet, clock = book.add_worksheet("Chats"), book.add_format({"num_format": "hh:mm:ss.0"})
        sheet.write(0, 0, "Chat export")
        sheet.write_row(2, 1, ROWS[0])
        for position, row in enumerate(ROWS[1:], 3):
            sheet.write_row(position, 1, row)
            sheet.write(position, 4, datetime.fromisoformat(row[3][:-1]), clock)
            sheet.write(position, 7, timedelta(seconds=float(row[6])), clock)
    reading = read(tmp_path / "chats.xlsx")
    assert_is_sample(reading.corpus)
    assert "chats.xlsx: rows of other sheets skipped: 1." in reading.notes
    with pytest.raises(CallsiftError, match="no conversations"):
        read(tmp_path / "chats.xlsx", ReadOptions(sheet="about"))


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.sampled_from(["turn", "start"]), st.data())
def test_row_order_plays_no_part(place, data):
    row = st.fixed_dictionaries(
        {
            "chat_id": st.sampled_from(["9", "10", "b"]),
            place: st.integers(0, 3),
            "role": st.sampled_from(["user", "agent"]),
            "text": st.sampled_from(["a", "b", "c"]),
        }
    )
    rows = data.draw(st.lists(row, max_size=8))
    rows += [{"chat_id": "c", place: n, "role": "user", "text": "d"} for n in (1, 2)]
    first, second = read(rows).corpus, read(data.draw(st.permutations(rows))).corpus
    assert first.turns.height == len({frozenset(row.items()) for row in rows})
    assert sorted(first.turns.rows(), key=str) == sorted(second.turns.rows(), key=str)
    if len({(row["chat_id"], row[place]) for row in rows}) == len(rows):
        assert first.turns.equals(second.turns)
    assert first.conversations.equals(second.conversations)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.text("aé€ ,;\t|\"'\n", max_size=9), min_size=1, max_size=5), st.data())
def test_text_survives_any_separator(tmp_path_factory, texts, data):
    texts = [f"«{text}»" for text in texts]
    path = tmp_path_factory.getbasetemp() / "survives.csv"
    encoding = data.draw(st.sampled_from(["utf-8", "utf-16", "cp1252"]))
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=data.draw(st.sampled_from(",;\t|")))
        writer.writerows([["id", "text"], *enumerate(texts)])
    assert read(path).corpus.turns["text"].to_list() == texts


@pytest.mark.parametrize(
    ("spelling", "options"),
    [
        ("2025-03-01 22:05", {}),
        ("2025-03-01T23:05:00.000+0100", {}),
        ("2025/3/1 5:05:00 PM EST", {}),
        ("01.03.2025 22:05:00", {}),
        ("1/3/25 22:05", {"date_order": "day-first"}),
        ("03/01/2025 10:05 pm", {"date_order": "month-first"}),
        ("Saturday, March 1st, 2025 at 10:05 PM", {}),
        ("01-Mar-25 22:05", {}),
        ("Sat Mar 01 23:05:00 +0100 2025", {}),
        ("1740866700", {}),
        ("1740866700000", {}),
        ("45717.92013888889", {}),
    ],
)
def test_date_spellings(read_text, spelling, options):
    corpus = read_text(f'id,time,text\n1,"{spelling}",a\n', **options).corpus
    assert corpus.conversations["date"][0] == datetime(2025, 3, 1, 22, 5)


def test_one_date_settles_the_order_of_the_others(read_text):
    corpus = read_text("id,date,text\n1,02/03/2025,a\n2,13/03/2025,b\n").corpus
    assert corpus.conversations["date"].to_list() == [datetime(2025, 3, 2), datetime(2025, 3, 13)]


def test_day_and_time_in_two_columns(read_text):
    corpus = read_text(
        "id,date,time,text\n1,2025-03-02,0:01:00,b\n1,2025-03-01,23:59:00,a\n"
    ).corpus
    assert corpus.turns["text"].to_list() == ["a", "b"]
    assert corpus.conversations["date"][0] == datetime(2025, 3, 1, 23, 59)


def test_a_time_for_the_whole_conversation_leaves_the_file_order(read_text):
    corpus = read_text("id,created,text\n1,2025-03-01 10:00,b\n1,2025-03-01 10:00,a\n").corpus
    assert corpus.turns.select("text", "start").rows() == [("b", None), ("a", None)]


@pytest.mark.parametrize(
    ("header", "value", "options"),
    [
        ("aht", "00:20:34", {}),
        ("aht", "20:34", {}),
        ("aht", "20m 34s", {}),
        ("aht", "1,234.0", {}),
        ("aht", "1.234", {"decimal_mark": "comma"}),
        ("aht", "0,014282407", {}),
        ("aht", "\uff11\uff12\uff13\uff14", {}),
        ("handle_seconds", "1234", {"duration_unit": "minutes"}),
        ("duration_ms", "1234000", {}),
        ("Handle Time (min)", "20,5666666667", {}),
        ("work", "1234000", {"duration_column": "work", "duration_unit": "milliseconds"}),
    ],
)
def test_duration_spellings(read_text, header, value, options):
    corpus = read_text(f"id;{header};text\n1;{value};a\n", **options).corpus
    assert corpus.conversations["handle_seconds"][0] == pytest.approx(1234)


def test_a_row_for_each_conversation(read_text):
    corpus = read_text('text\nHello, my card is lost\nA 5" screen\nRefund, please\n').corpus
    assert corpus.conversations["id"].to_list() == ["1", "2", "3"]
    assert corpus.turns["text"][:2].to_list() == ["Hello, my card is lost", 'A 5" screen']


def test_id_on_the_first_row_only(read_text):
    text = "id,role,text\n1,user,a\n,agent,b\n2,user,c\n,agent,d\n"
    assert read_text(text).corpus.turns["conversation"].to_list() == [0, 0, 1, 1]


def test_unknown_speakers(read_text):
    text = "id,speaker,text\n1,Speaker 0,a\n1,Speaker 1,b\n1,Visitor 81,c\n"
    reading = read_text(text.replace("Visitor 81", "Speaker 2"))
    assert reading.corpus.turns["speaker"].to_list() == [None, None, None]
    assert "no known role: 3. Say who is who with --customer" in reading.notes[0]
    named = read_text(text, agents=["speaker 0"]).corpus
    assert named.turns["speaker"].to_list() == ["agent", "customer", "customer"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,who,words\n1,a,secret\n", r"no text column \(found: id, who, words\)"),
        ("1,customer,my secret\n1,agent,ok\n", "does not look like a header"),
        ("1,customer,my secret\n1,agent,message\n", "no text column|no conversations"),
        ("id,text\n1,a\n2,my,secret\n", "line 3: 3 cells"),
        ('id,text\n1,a\n2,"my secret\n3,b\n', "line 3: a quoted cell"),
        ("id,date,text\n1,01/02/2025,secret\n", "row 2: .*--date-order"),
        ("id;aht;text\n1;1.234;secret\n", "row 2: .*--decimal-mark"),
        ("id,text\n1.23457E+17,secret\n", "has been rounded"),
        ('id,text\n1,"my secret\n2,b\n3,a screen of 5"\n4,d\n', "row 2: .*--quotes text"),
        ('id,role,text\na,user,"secret\na,agent,5"\nb,user,d\na,agent,e\n', "row 2: .*--quotes"),
        ('text,id\n"my secret,1\n5",2\nd,3\n', "row 2: .*--quotes text"),
        ("ConversationId,ActorType,Message\n1,Agent,\n", "Conversation Transcript Export"),
        ("id,text\n" + "".join(f"12345678901234{n}000,secret\n" for n in range(3)), "been rounded"),
        ("id,text\n" + "123456789012345000,secret\n" * 101, "been rounded"),
        ("id,text\n", "no conversations"),
    ],
)
def test_errors_give_the_cause_and_quote_nobody(read_text, text, message):
    with pytest.raises(CallsiftError, match=message) as error:
        read_text(text)
    assert "secret" not in str(error.value)


def test_stray_quotes_lose_no_row(read_text):
    text = 'id,text\n1,"hello\n2,b\n3,a screen of 5"\n4,d\n'
    expected = ['"hello', "b", 'a screen of 5"', "d"]
    assert read_text(text, quotes="text").corpus.turns["text"].to_list() == expected
    assert read_text(text.replace(",", "\t")).corpus.turns["text"].to_list() == expected
    assert len(read_text(text, quotes="enclose").corpus) == 2
    assert len(read_text('id,text\n1,"Hello\nWell, 2 things"\n2,b\n').corpus) == 2


@pytest.mark.parametrize(
    ("columns", "options", "seconds"),
    [
        ({"Talk Time": "3:00", "Hold Time": "30", "Wrap-up Time": "0:00:45"}, {}, 255),
        ({"talk_min": "3", "hold_seconds": "", "ACW (ms)": "45000"}, {}, 225),
        ({"Talk": "180", "Hold": "30", "Wrap Up": "45"}, {}, 255),
        ({"Talk": "180", "Wrap Up": "Refund"}, {}, 180),
        ({"Handle Time": "300", "Talk Time": "180", "Hold Time": "30"}, {}, 300),
        ({"Handle Time": "", "Talk Time": "180", "Hold Time": "30"}, {}, 210),
        ({"Duration": "400", "Talk Time": "180", "ACW": "45"}, {}, 225),
        ({"Talk Time": "", "Hold Time": "30"}, {}, None),
        ({"tTalk": "180000", "tHeld": "30000", "tAcw": "45000"}, {}, 255),
        ({"x": "1", "y": "2", "aht": "9"}, {"duration_column": ["x", "y"]}, 3),
    ],
)
def test_talk_hold_and_wrap_up_add_up_once(columns, options, seconds):
    turns = [{"speaker": "agent", "text": "Hi"}, {"speaker": "customer", "text": "Yo"}]
    for records in (
        [{"id": "1", **columns, **turn} for turn in turns],
        [{"id": "1", **columns, "transcript": "Agent: Hi\nCustomer: Yo"}],
        [{"id": "1", **columns, "turns": turns}],
    ):
        corpus = read(records, ReadOptions(**options)).corpus
        assert corpus.conversations["handle_seconds"].to_list() == [seconds]


@pytest.mark.parametrize("step", [1, -1])
def test_a_file_in_order_settles_ties(read_text, step):
    rows = ["1,10:00,user,z", "1,10:00,agent,y", "1,10:01,user,x", "1,10:01,agent,w"]
    corpus = read_text("\n".join(["id,time,role,text", *rows[::step]])).corpus
    assert corpus.turns["text"].to_list() == ["z", "y", "x", "w"]
    assert corpus.turns["start"].to_list() == [36000, 36000, 36060, 36060]


def test_whole_offsets_far_apart_are_milliseconds(read_text):
    text = "id,start,text\n1,300,a\n1,4500,b\n"
    assert read_text(text).corpus.turns["start"].to_list() == [0.3, 4.5]
    assert read_text(text, time_unit="seconds").corpus.turns["start"].to_list() == [300, 4500]


def test_pasted_and_decomposed_text(read_text):
    corpus = read_text("```\nid,queue,text\n1,cafe\u0301,a\xa0cafe\u0301\n```\n").corpus
    assert (corpus.turns["text"].to_list(), corpus.metadata.rows()) == (["a café"], [("café",)])


def test_clocks_run_past_midnight(read_text):
    corpus = read_text("id,time,text\n1,00:00:10,b\n1,23:59:50,a\n").corpus
    assert corpus.turns.select("text", "start").rows() == [("a", 86390), ("b", 86410)]


def test_columns_are_found_by_their_content(read_text):
    reading = read_text(
        "Ref,Side,Who,Wording\n7,Client,Tom Reed,Where is my parcel?\n"
        "7,Advisor,Mira,It is on its way\n"
        "8,Client,Ann,I need an invoice\n8,Advisor,Mira,I have sent it\n"
    )
    assert reading.corpus.conversations["id"].to_list() == ["7", "8"]
    assert reading.corpus.turns["speaker"].to_list() == ["customer", "agent"] * 2
    assert reading.corpus.metadata.rows() == [("Tom Reed", "Mira"), ("Ann", "Mira")]


def test_rows_with_no_conversation_id(read_text):
    rows = "id,turn,speaker,text\n1,1,user,a\n2,2,agent,b\n3,1,user,c\n4,2,agent,d\n"
    assert read_text(rows).corpus.turns["conversation"].to_list() == [0, 0, 1, 1]
    assert len(read_text("speaker,text\nuser,a\nagent,b\nuser,c\n").corpus) == 1


def test_channels_of_a_recording_are_its_speakers(read_text):
    text = "call_id,channel,text\n1,0,How can I help you?\n1,1,I need my refund\n"
    assert read_text(text).corpus.turns["speaker"].to_list() == ["agent", "customer"]


def test_speakers_within_the_text(read_text):
    corpus = read_text("id,text\n1,Agent: Hi\n1,Customer: Order: 5\n2,Customer: Yo\n").corpus
    expected = [(0, "agent", "Hi"), (0, "customer", "Order: 5"), (1, "customer", "Yo")]
    assert corpus.turns.select("conversation", "speaker", "text").rows() == expected


def test_every_row_is_accounted_for(read_text):
    reading = read_text(
        "Export\nid,type,role,text\n1,message,user,a\n1,note,agent,b\n,,,\n1,join,agent,c\n"
        "id,type,role,text\n1,message,agent,\n1,message,system,Mira has left the chat\n"
        "1,message,system,Welcome\n,message,user,\nTotal,7,,\n"
    )
    (account,) = reading.accounts
    assert {what: tally.total for what, tally in account.ledger.skipped.items()} == {
        "rows above the header": 1,
        "repeats of the header": 1,
        "footer rows": 1,
        "empty rows": 1,
        "rows with neither id nor text": 1,
        "private notes": 1,
        "system events": 2,
        "turns with no text": 1,
    }
    assert (account.ledger.rows, account.turns) == (11, 2)


def test_a_type_that_names_the_subject_is_no_event(read_text):
    assert read_text("id,type,text\n1,transfer,a\n2,card,b\n").corpus.turns.height == 2


def test_flags_for_the_container(read_text):
    text = "id;text\n1;Привет, мир\n"
    corpus = read_text(
        f"id;text\n{text}".encode("cp1251"), encoding="cp1251", separator="semicolon", header_row=2
    ).corpus
    assert corpus.turns["text"].to_list() == ["Привет, мир"]


def test_a_chosen_column_must_exist(read_text):
    with pytest.raises(CallsiftError, match=r"no column 'who'.*--speaker-column"):
        read_text(CSV, speaker_column="who")


def test_read_table(tmp_path):
    path = tmp_path / "extra.csv"
    path.write_bytes("Regions\n\nRef;Région;Note\n007; Île ;\n\n8;Nord;x\n".encode("cp1252"))
    expected = {"Ref": ["007", "8"], "Région": ["Île", "Nord"], "Note": [None, "x"]}
    assert read_table(path).to_dict(as_series=False) == expected


ODD_CELLS = [
    *("", "0", "-1", "1e999", "nan", "9" * 30, "1,5", "1.234", "\u0663", "[]", '{"a": 1}', "*"),
    *("2025-02-30", "2025-03-01", "0000-01-01 99:00", "13/13/13", "1 foo 2025", "10:00 pm", "pt"),
    *("user", "true", '"', "Total"),
]
HEADERS = ["id", "turn", "role", "time", "date", "end", "aht", "private", "queue", "", "^a$"]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from(HEADERS), max_size=6), st.data())
def test_any_table_gives_a_corpus_or_a_message(tmp_path_factory, headers, data):
    row = st.tuples(*[st.sampled_from(ODD_CELLS)] * (len(headers) + 1))
    rows = [["text", *headers], *data.draw(st.lists(row, max_size=4))]
    path = tmp_path_factory.getbasetemp() / "odd.csv"
    path.write_text("\n".join(";".join(row) for row in rows), encoding="utf-8")
    try:
        corpus = read(path).corpus
    except CallsiftError:
        return
    assert corpus.conversations["id"].drop_nulls().n_unique() == len(corpus)
    assert corpus.turns["conversation"].is_sorted()
    assert corpus.metadata.width == 0 or corpus.metadata.height == len(corpus)
    assert read(callsift.convert(path)).corpus.turns.equals(corpus.turns)
