# ruff: noqa: RUF001
import polars as pl
import pytest
from test_scripts_support import LANGUAGES

import callsift
from callsift.read.roles.words import name_in, role_of
from callsift.text.sentences import sentences


@pytest.mark.parametrize(
    "marked",
    [
        "你好！|订单在哪里？？|谢谢。",
        "在吗?|我要退货!|快点",
        "「届きません。」と言われました。|どうしますか？",
        "他说：“没有货。”|我要退款。",
        "أين طلبي؟ |لم يصل بعد. |لماذا؟|شكرا",
        "मेरा ऑर्डर कहाँ है। |कृपया बताइए।",
        "Hola.|¿Dónde está la Sra. Ruiz? |¡Gracias!",
        "Es kam am 3. März, z. B. in die Hauptstr. 5 bzw. ca. 20 m weiter. |Es waren 3. |Danke.",
        "Живу на ул. Ленина, т. е. рядом. |Спасибо.",
        "I ordered 3. |August is too late. |See www.shop.example/a?b=1 for it.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    found = sentences(pl.DataFrame({"text": [marked.replace("|", "")]}))["text"]
    assert found.to_list() == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("label", "role", "name"),
    [
        ("客服小王", "agent", "小王"),
        ("客户服务", "agent", None),
        ("智能客服", "bot", None),
        ("访客1024", "customer", None),
        ("オペレーター（佐藤）", "agent", "佐藤"),
        ("カスタマーサポート", "agent", None),
        ("고객님", "customer", None),
        ("Atención al cliente", "agent", None),
        ("Müşteri Hizmetleri", "agent", None),
        ("MÜŞTERİ", "customer", None),
        ("Оператор Анна", "agent", "Анна"),
        ("שירות לקוחות", "agent", None),
        ("\u200fالعميل", "customer", None),
        ("एजेंट प्रिया", "agent", "प्रिया"),
    ],
)
def test_a_label_gives_its_role_and_name(label, role, name):
    assert (role_of(label), name_in(label)) == (role, name)


def _read(path):
    return [
        [(it["speaker"], it["text"]) for it in chat["turns"]] for chat in callsift.convert(path)
    ]


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_table_and_its_transcripts_read_alike(code, tmp_path):
    language, path = LANGUAGES[code], tmp_path / "export.csv"
    chats = [turns for _, turns in language.chats(4)]
    label = dict(zip(["customer", "agent"], language.roles, strict=True))
    rows = [(at, label[who], text) for at, turns in enumerate(chats) for who, text in turns]
    pl.DataFrame(rows, language.headers, orient="row").write_csv(path)
    assert _read(path) == chats

    colon = {"zh": "：", "ja": "：", "fr": " : "}.get(code, ": ")
    mark = "\u200f" * (code in ("ar", "he", "fa"))
    for between in ("\n", " " * (colon != "：")):
        cells = [between.join(mark + label[a] + colon + b for a, b in turns) for turns in chats]
        pl.DataFrame({"id": range(4), "transcript": cells}).write_csv(path)
        assert _read(path) == chats


def test_a_field_in_a_chinese_transcript_is_no_speaker(tmp_path):
    path = tmp_path / "chat.txt"
    path.write_text(
        "【客户】我要退货。\n订单号：12345\n【客服】好的，请稍等。\n【客户】谢谢。", "utf-8"
    )
    said = ["我要退货。\n订单号：12345", "好的，请稍等。", "谢谢。"]
    assert _read(path) == [list(zip(["customer", "agent", "customer"], said, strict=True))]
