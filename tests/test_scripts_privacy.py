# ruff: noqa: RUF001
import random

import numpy as np
import polars as pl
import pytest
from test_scripts_support import LANGUAGES

from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, Corpus
from callsift.privacy import Masker


def corpus(chats, metadata=None):
    turns = [(at, who, text, None, None) for at, chat in enumerate(chats) for who, text in chat]
    ids = [(str(at), None, None) for at in range(len(chats))]
    return Corpus(
        pl.DataFrame(ids, CONVERSATION_SCHEMA, orient="row"),
        pl.DataFrame(turns, TURN_SCHEMA, orient="row"),
        pl.DataFrame(metadata),
    )


def chat(exchange):
    said = exchange.split(" > ")
    return list(zip(["agent", "customer"][-len(said) :], said, strict=True))


# Model-written. A detail stands in braces with its placeholder, and all else must stay.
MARKED = [
    "Mein Name ist {Henrike Oberdörfer|NAME} und meine Lieferung fehlt.",
    "hallo ich heiße {max mustermann|NAME} und mein paket fehlt",
    "Mein Passwort ist abgelaufen, mein Name ist falsch geschrieben und ich bin Kunde seit 2019.",
    "Die Rechnung über 1.299,00 € vom 03.04.2025 kam am 5. Mai mit der Bestellbestätigung.",
    "Ich habe die Bestellung {5512345|NUMBER} am Montag aufgegeben.",
    "Wie ist Ihre Adresse? > {Lindenstraße 12, 50674 Köln|ADDRESS}",
    "meine nummer ist {null eins sieben eins zwei drei|NUMBER}",
    "Je m'appelle {Anne Bailly|NAME} et j'habite au {12 rue de la Paix|ADDRESS}.",
    "Le colis est arrivé via Chronopost le 3 mars à la place du 2.",
    "my name is {tunde okafor|NAME}, y no tengo el paquete que me enviaron",
    "La contraseña es incorrecta y mi nombre está mal escrito.",
    "¿Cuál es su dirección? > la dirección es {88 old mill road|ADDRESS}",
    "¿Cuál es su dirección? > {17b quarry lane|ADDRESS}, por favor",
    "lo dejaron en {310 Willow Court|ADDRESS} y no en mi casa",
    "bitte an {12 baker street|ADDRESS} liefern, nicht zu mir",
    "请寄到 {1425 maple street|ADDRESS} 谢谢",
    "tengo 2 problemas con google drive y compré 3 entradas para Wall Street",
    "Nací el {16/09/1998|SECRET}.",
    "Teşekkürler {Gülsüm|NAME} Hanım, kargom gelmedi.",
    "Меня зовут {Иван Петров|NAME}, заказ №{5512345|NUMBER} не пришёл.",
    "Hello, my name is {Иван Петров|NAME} and my order is late",
    "اسمي {سامر الحلبي|NAME} وأريد استرداد ٢٥٠٠٠ ريال إلى {٤١١١ ١١١١ ١١١١ ١١١١|CARD}",
    "ما اسمك؟ > أريد إلغاء الطلب",
    "שמי {דנה ברקוביץ|NAME} והסיסמה לא עובדת",
    "رمزم {Gol!1234x|SECRET} است و تلفن {۰۹۱۲۳۴۵۶۷۸۹|PHONE}",
    "मेरा नाम {राहुल शर्मा|NAME} है और ओटीपी {४८२१|SECRET} है।",
    "我叫{王小明|NAME}，电话{１３８－１２３４－５６７８|PHONE}邮箱{wang@example.com|EMAIL}谢谢",
    "我叫了外卖，我是高级会员，花了12000元，2025年3月5日下单的。",
    "密码是{Abc!2345|SECRET}但是登录不了，请寄到{北京市朝阳区建国路88号3单元|ADDRESS}。",
    "请问您的姓名？ > {欧阳娜|NAME}，我要退货",
    "请问您的姓名？ > 我想先问退款的事",
    "{山田太郎|NAME}と申します。メールは{ｔａｒｏ＠ｅｘａｍｐｌｅ．ｃｏｍ|EMAIL}です。",
    "{鈴木|NAME}様、お待たせしました。 > {鈴木|NAME}の名前で予約しました。",
    "お客様、仕様は同様の模様です。配達員さんが来ました。",
    "住所は{東京都渋谷区渋谷２丁目２１番１号|ADDRESS}です。",
    "{김민수|NAME} 고객님, 주문번호 {12345|NUMBER} 배송비는 30000원입니다.",
]


def sides(marked):
    texts = pl.Series([marked])
    return (texts.str.replace_all(r"\{(.+?)\|(.+?)\}", by).item() for by in ("$1", "[$2]"))


@pytest.mark.parametrize("marked", MARKED, ids=range(len(MARKED)))
def test_a_detail_goes_and_the_words_around_it_stay(marked):
    raw, expected = sides(marked)
    assert " > ".join(Masker().mask(corpus([chat(raw)])).turns["text"]) == expected


def test_a_conversation_is_masked_alike_beside_any_others():
    rng = random.Random(0)
    for _ in range(5):
        pairs = [tuple(sides(it)) for it in rng.sample(MARKED, 12)]
        masked = Masker().mask(corpus([chat(raw) for raw, _ in pairs]))
        assert masked.turns.equals(corpus([chat(expected) for _, expected in pairs]).turns)


def test_marks_of_direction_hide_no_number():
    said = "הטלפון שלי \u202a050\u200e-123\u200e-4567\u202c"
    assert Masker().mask(corpus([chat(said)])).turns["text"].item() == "הטלפון שלי [PHONE]"


def test_conversations_without_details_are_unchanged_in_every_language():
    plain = corpus([turns for language in LANGUAGES.values() for _, turns in language.chats(16)])
    for masker in (Masker(), Masker.fit(plain)):
        assert masker.mask(plain).turns["text"].to_list() == plain.turns["text"].to_list()


def test_any_mixture_of_scripts_keeps_its_turns():
    rng = random.Random(0)
    signs = [*"".join(MARKED), *"\u200f\u200c\u3000\n\0"]
    texts = ["x" + "".join(rng.choices(signs, k=rng.randint(1, 30))) for _ in range(2000)]
    masked = Masker().mask(Corpus.of_texts(pl.Series(texts))).turns["text"]
    assert masked.str.contains(r"^[x\[]").to_list() == [True] * len(texts)


def test_personal_columns_are_known_by_their_foreign_headers():
    columns = {"客户姓名": ["司徒岚"], "Telefonnummer": ["01711234567"], "渠道": ["微信"]}
    masked = Masker().mask(corpus([chat("司徒岚的快递还没到")], columns))
    person, *others = masked.metadata.row(0)
    assert person.startswith("customer-")
    assert others == ["[PHONE]", "微信"]
    assert masked.turns["text"].item() == "[NAME]的快递还没到"


def test_the_sample_is_bounded_though_all_conversations_have_one_size(monkeypatch):
    monkeypatch.setattr("callsift.privacy.masker._FIT_BYTES", 100)
    taken, take = [], Corpus.take
    monkeypatch.setattr(Corpus, "take", lambda it, rows: taken.append(len(rows)) or take(it, rows))
    Masker.fit(Corpus.of_texts(pl.Series([f"order {it}" for it in np.arange(1000, 3000)])))
    assert 0 < max(taken) <= 101
