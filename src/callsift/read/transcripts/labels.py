"""How a line can say who speaks and when, and which labels can be speakers."""

# ruff: noqa: RUF001 (other scripts are meant)

import re
from functools import lru_cache

import polars as pl

from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.events import PRIVATE_SPEAKER
from callsift.read.roles.words import is_anonymous, role_of

_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]+)?(?: ?[AaPp]\.?[Mm]\.?)?"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DAY = (
    r"(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}"
    rf"|{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}|[0-9]{{1,2}}[ -]{_MONTH}[ -][0-9]{{2,4}})"
)
_ZONE = (
    r"(?:Z| [A-Z][a-z]+/[A-Za-z_]+| ?(?:UTC|GMT|BST|CES?T|[ECMP][SD]T)| ?[+-][0-9]{2}:?[0-9]{2})"
)
_MOMENT = (
    rf"(?:(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?{_DAY}(?:T|,? +(?:at )?){_CLOCK}{_ZONE}?|{_CLOCK})"
)
_ELAPSED = r"(?:[0-9]+(?:\.[0-9]+)? ?[hms] ?)+"
TIME = rf"{_MOMENT}|{_ELAPSED}|[0-9]+\.[0-9]+"
_UNTIL = r" ?(?:--?>|[-\u2013]) ?"
CLOSED_STAMP = rf"[(\[] *(?:{TIME})(?:{_UNTIL}(?:{TIME}))? *[)\]]"
STAMP = rf"(?:{CLOSED_STAMP}|{_MOMENT}(?:{_UNTIL}{_MOMENT})?)"
AFTER_STAMP = r"(?: *[-\u2013\u2014|] +|:? +|\t+)?"

_LABEL = (
    r"(?<label>[^\s•:\[\]()<>*#\-][^:\uff1a\[\]()<>*!?。，、！？؟\t\n]*?"
    r"(?: ?[(\[]\pL[^:()\[\]\n]*[)\]])?)"
)
_THEN_STAMP = rf"(?:[ ,@\-]*(?<stamp>{STAMP}))"
# In the order in which they are tried. All but the first could be ordinary text, too.
FORMS = {
    "colon": rf"^(?:[-•] )?[*#\[<]*{_LABEL}[*#\]>]*{_THEN_STAMP}? ?\**(?::\**(?:\s+|$)|\uff1a\s*)",
    "heading": rf"^[*#]*{_LABEL}[*#]*[ \t]{_THEN_STAMP}$",
    "bracket": rf"^[\[<]{_LABEL}[\]>] ?(?<stamp>{CLOSED_STAMP})?(?:\s+|$)",
    "tight": rf"^{_LABEL}(?::|\t+| +[-\u2013\u2014>] +)",
    "alone": rf"^[*#]*{_LABEL}[*#]*$",
}
_FIELD_WORDS = """
account address amount answer attachment balance bcc booking brand campaign card category cc channel
city code color colour comment comments confirmation cost country csat date department description
details disposition dob duration e-mail email ended error example expiry file from fyi hold http
https id important info invoice issue item items language level link location login mail message
method mobile model name no note notes number option options order origin p.s password payment phone
pin plan policy postcode price priority problem product ps qty quantity question queue rating re
reason ref reference reminder result score sent serial site size skill sku started status step steps
subject summary tags tel ticket time tip title to topic total tracking transcript type update url
username version warning website wrap-up zip
monday tuesday wednesday thursday friday saturday sunday today tomorrow
inaudible laughter music noise pii redacted silence
i i'm my your our it it's is are was this that these here here's there please said says following
at by after before around about until
adresse asunto betreff bestellnummer bestellung commande correo data datum dirección e-posta
endereço fecha hinweis indirizzo kundennummer motivo naam nom nombre nome nummer numéro número objet
oggetto onderwerp ordine passwort pedido sipariş tarih telefon teléfono téléphone
адрес дата заказ имя номер тема телефон الاسم التاريخ الطلب العنوان الموضوع الهاتف رقم
הזמנה טלפון כתובת מספר נושא שם תאריך آدرس تاریخ شماره موضوع نام नंबर नाम पता विषय
"""
# Where no space parts words, a field is known by its end: 订单号, 注文番号, 我的问题是.
_FIELD_END = re.compile(
    "(?:[号號码碼是は]|地址|电话|邮箱|姓名|日期|时间|问题|原因|备注|如下|住所|名前|氏名|件名|日時|日付|電話"
    "|理由|内容|メール|アドレス|パスワード|번호|주소|이름|날짜)$"
)
_FIELDS = frozenset(_FIELD_WORDS.split())
_PARTICLES = frozenset(
    ["de", "da", "di", "del", "der", "den", "van", "von", "la", "le", "al", "bin"]
)
KIND = pl.Enum(["speaker", "name", "word", "field"])


def kind_of(label: str | None, options: ReadOptions) -> str | None:
    """Surely a speaker; like a name; some other word; a field, as in `Order number:`; or none."""
    if not label:
        return None
    named = (*options.customers, *options.agents, *options.bots)
    return "speaker" if any(key(str(name)) == key(label) for name in named) else _kind(label)


@lru_cache(maxsize=2**16)
def _kind(label: str) -> str | None:
    # `A:` and `1:` may as well number a list.
    if (is_anonymous(label) and len(key(label)) > 1 and not label.isdigit()) or re.search(
        PRIVATE_SPEAKER, label
    ):
        return "speaker"
    words = re.sub(r"[(\[].*|[_,]", " ", label).split()
    if not _FIELDS.isdisjoint(word.lower().rstrip(".") for word in words):
        return "field"
    if _FIELD_END.search(label) and not re.search(r"\d[号號]$", label):  # 客服3号 is a speaker
        return "field"
    capitals = all(not word[0].islower() or word in _PARTICLES for word in words)
    if role_of(label) and (capitals or len(words) <= 2):
        return "speaker"
    if capitals and label[0].isalpha():
        return "name"
    return "word" if len(words) <= 3 else None
