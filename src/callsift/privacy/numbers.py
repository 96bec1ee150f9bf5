"""Numbers and codes: typed, spoken or spelled out. Size and context say which kind each is."""

import re

import numpy as np

from callsift.privacy import cues, marks
from callsift.privacy.marks import (
    CODE,
    FOREIGN,
    JOINER,
    LETTER,
    MIXED,
    NUMERAL,
    STOP,
    UNKNOWN,
    WORD,
    Kind,
)
from callsift.privacy.shapes import ONES, TENS
from callsift.privacy.stream import Runs, Stream, Tokens

# Codes that are written with spaces, by how they begin.
_SPACED = {
    Kind.NUMBER: re.compile(
        r"(?i)[a-z]{2}\d\d(?: \w{4}){1,7} (?=[a-z]*\d)\w{1,4}\b(?: [b-hj-z]\b)?"
    ),  # IBAN
    Kind.POSTCODE: re.compile(
        r"(?i)(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)(?<!\d[ap]m)\b"
    ),
}
_SHORT_WORDS = "y e o u é è à и в я с у к а о و ו ב ל ה"  # noqa: RUF001
_OTHER_DIGITS = """null eins zwei zwo drei vier fünf sechs sieben acht neun zéro un deux trois
    quatre cinq six sept huit neuf cero uno dos tres cuatro cinco seis siete ocho nueve zero um
    dois três quatro sete oito nove due tre quattro cinque sei sette otto nul één twee drie vijf
    zes zeven negen sıfır bir iki üç dört beş altı yedi sekiz dokuz ноль один два три четыре
    пять шесть семь восемь девять"""  # noqa: RUF001
_HANDLE = re.compile(r"[a-z_]{2,}\d*\b")
_LABELS = cues.LINK | cues.NUMBER | cues.HOLDER | cues.PIN | cues.PHONE | cues.POSTCODE | cues.UNIT
_SHORT_CODES = cues.PIN | cues.PASSWORD | cues.POSTCODE | cues.CARD | cues.NUMBER | cues.PHONE


def mask_spaced_codes(stream: Stream) -> None:
    heads = stream.unmasked(MIXED)
    heads = heads[~heads.has(CODE) | (heads.size < 8)]
    for row, start in zip(heads.rows.tolist(), heads.start.tolist(), strict=True):
        for kind, pattern in _SPACED.items():
            if found := pattern.match(stream.text, start):
                stream.kinds[row : row + found[0].count(" ") + 1] = kind


def mask_spelled(stream: Stream) -> None:
    """Letters one by one, with or without digits among them."""
    it = stream.unmasked(LETTER | NUMERAL)
    it = it[it.digits <= 2 - ~it.has(WORD)]
    postal = it.rows[it.near(cues.POSTCODE)]
    beside = np.concatenate([postal - 1, postal + 1])
    pairs = Tokens(stream, beside[beside >= 0])
    pairs = pairs[pairs.has(WORD) & (pairs.size == 2) & pairs.near(cues.POSTCODE)]
    if len(pairs := pairs[~pairs.has(cues.LINK)]):
        it = Tokens(stream, np.union1d(it.rows, pairs.rows))
    runs = Runs(it, stream.where(JOINER), gap=1)
    letters = runs.total(~it.has(NUMERAL))
    telling = runs.total(
        ~it.has(NUMERAL) & ~it.is_one_of("a i") & ~(it.has(FOREIGN) & it.is_one_of(_SHORT_WORDS))
    )
    first, word = runs.first, letters == runs.size
    runs.mask(
        ((runs.size < 4 - first.near(cues.NAME)) | (telling < 1), 0),
        (first.near(cues.POSTCODE), Kind.POSTCODE),
        (word & ~first.near(cues.NUMBER), Kind.NAME),
        (letters > 0, Kind.NUMBER),
    )


def mask_dictated(stream: Stream) -> None:
    """Digits that are spoken one by one, outside English."""
    it = stream.unmasked(FOREIGN)
    if len(it := it[it.is_one_of(_OTHER_DIGITS)]):
        runs = Runs(it, stream.where(JOINER), gap=1)
        runs.mask((runs.size >= 4, Kind.NUMBER))


def mask_numbers(stream: Stream) -> None:
    it = stream.unmasked(NUMERAL)
    it = it[it.has(WORD) | (it.digits > 7 - 2 * it.near(cues.PASSWORD)) | ~it.has(cues.UNIT, 1)]
    if not len(it):
        return
    joiners = stream.where(JOINER)
    # A comma parts the numbers of a list, unless they are dictated one by one.
    listing = joiners.is_one_of(",") & (joiners.moved(-1).digits > 1) & ~joiners.has(WORD, -1)
    runs = Runs(it, joiners[~listing], gap=2)
    first, last, digits = runs.first, runs.last, runs.total(it.digits)
    typed = runs.total(it.digits * ~it.has(WORD))
    digits += runs.total(it.is_one_of(TENS) & ~it.is_one_of(ONES, 1))
    dictated = (runs.size >= 4) & (runs.total(it.is_one_of("hundred")) == 0)
    zero = np.array([stream.text[at] == "0" for at in first.start.tolist()], bool)
    dialled = (runs.size > 1) | (first.size > digits) | (zero & (digits == 11))
    dated = (digits < 5) | (first.digits < 3)
    counted = first.has(cues.BEFORE_AMOUNT, -1) & (digits < 7) & (dated | ~first.has(WORD, -1))
    counted |= first.labelled(cues.AMOUNT) & (digits < 6)
    counted &= ~first.has(cues.CARD, -1)
    counted |= last.has(cues.UNIT, 1) & (runs.size < 6) & (typed == 0)
    short = (digits >= 4) & (digits <= 6)
    postal = short & first.near(cues.POSTCODE)
    postal &= (first.kind(-1) != Kind.POSTCODE) & (first.kind(-2) != Kind.POSTCODE)
    dutch = (last.digits == 4) & last.has(WORD, 1) & (last.moved(1).size == 2)
    dutch &= ~last.has(cues.UNIT, 1) & (~last.has(marks.COMMON, 1) | (postal & last.has(STOP, 2)))
    runs.mask(
        (
            dutch & (digits == 4) & last.has(marks.UPPER, 1) & ~first.near(cues.NUMBER),
            Kind.POSTCODE,
        ),
        (counted | (digits < 3), 0),
        (first.labelled(cues.PIN | cues.PASSWORD), Kind.SECRET),
        (first.labelled(cues.POSTCODE), Kind.POSTCODE),
        ((digits >= 15) & (digits <= 16) & ~first.near(cues.PHONE), Kind.CARD),
        (first.labelled(cues.NUMBER) | first.is_one_of("#", -1), Kind.NUMBER),
        (first.labelled(cues.CARD), Kind.CARD),
        (first.labelled(cues.HOLDER) & (digits >= 4), Kind.NUMBER),
        (first.labelled(cues.PHONE) & (digits >= 4), Kind.PHONE),
        ((digits >= 9) & (digits <= 14) & dialled & ~first.asked(cues.NUMBER), Kind.PHONE),
        ((digits >= 7) & first.near(cues.PHONE) & ~first.near(cues.NUMBER), Kind.PHONE),
        ((digits >= 5) & postal, Kind.POSTCODE),
        ((digits <= 6) & first.near(cues.PIN), Kind.SECRET),
        (short & first.near(cues.PASSWORD | cues.BIRTH | cues.SECURITY), Kind.SECRET),
        (postal | (short & first.labelled(cues.ADDRESS)), Kind.POSTCODE),
        ((digits >= 4) & first.near(cues.CARD), Kind.CARD),
        (short & first.has(cues.HOLDER, -2) & first.is_one_of(", (", -1), Kind.NUMBER),
        (short & first.asked(cues.HOLDER) & (stream.sizes[first.turn] < 4), Kind.NUMBER),
        (short & first.asked(_SHORT_CODES | cues.ADDRESS), Kind.NUMBER),
        ((typed >= 5) | ((digits >= 5) & (runs.size >= 3)) | dictated, Kind.NUMBER),
    )
    # What goes with a masked number: 1016 GV, RF 302452, orders 5069 and 6664.
    before = first.moved(-1)
    prefix = before.has(WORD) & (before.size < 4) & ~before.has(marks.NAME | _LABELS)
    shouted = before.has(marks.UPPER) & ~before.has(marks.UPPER, -1) & ~before.has(LETTER)
    prefix &= (shouted | before.has(UNKNOWN)) & (before.kind() == 0)
    stream.kinds[before.rows[prefix & (first.kind() == Kind.NUMBER)]] = Kind.NUMBER
    stream.kinds[last.rows[dutch] + 1] |= last.kind()[dutch] * (last.kind(1)[dutch] == 0)
    listed = first.is_one_of("and or ,", -1) & (first.kind() == 0) & short & ~counted
    runs.mask((listed & (first.kind(-2) == Kind.NUMBER), Kind.NUMBER))


def mask_dates(stream: Stream) -> None:
    """Dates of birth, and sort codes that look like dates."""
    if len(it := stream.unmasked(marks.DATE)):
        dashed = np.array([stream.text[at + 2] == "-" for at in it.start.tolist()], bool)
        banked = it.near(cues.BANK) & ~it.near(cues.BIRTH) & ~it.is_one_of("on since", -1)
        it.mask((dashed & banked & (it.size == 8) & (it.digits == 6), Kind.NUMBER))
    it = stream.unmasked(marks.DATE | NUMERAL | marks.ORDINAL | cues.BEFORE_AMOUNT)
    it = it[it.near(cues.BIRTH) & ~it.is_one_of("in since year $ € £")]
    if len(it):
        links = stream.where(JOINER | cues.LINK | FOREIGN)
        links = links[links.has(JOINER | cues.LINK | cues.UNIT) | links.is_one_of(".")]
        runs = Runs(it, links, gap=1)
        dated = runs.total(it.has(marks.DATE)) > 0
        written = (runs.size >= 3) & (runs.total(it.has(cues.BEFORE_AMOUNT | FOREIGN)) > 0)
        runs.mask((dated | written, Kind.SECRET))


def mask_codes(stream: Stream) -> None:
    it = stream.unmasked(MIXED | UNKNOWN)
    it = it[it.has(MIXED | marks.UPPER) | it.labelled(cues.NUMBER)]
    if not len(it):
        return
    size, mixed = it.size, it.has(MIXED)
    shouted = (it.has(marks.UPPER, -1) | it.has(marks.UPPER, 1)) & ~it.labelled(cues.NUMBER)
    odd = it.has(marks.STRANGE) | ((size >= 8) & (it.has(marks.UPPER) | it.has(cues.LINK, -1)))
    code = it.has(CODE) | (~mixed & (size >= 6) & ~shouted & odd)
    code |= mixed & it.has(marks.GLUED) & it.is_one_of(".", -1) & it.has(WORD, -2) & (size > 4)
    likely = code | (mixed & (size >= 5))
    handle = np.array([bool(_HANDLE.match(stream.text, at)) for at in it.start.tolist()], bool)
    it.mask(
        (it.has(marks.LEARNED) | (size < 3), 0),
        (mixed & (it.kind(-1) == Kind.PHONE) & (size < 7), Kind.PHONE),  # its extension
        (mixed & it.labelled(cues.PASSWORD | cues.PIN), Kind.SECRET),
        (mixed & it.labelled(cues.USERNAME), Kind.USERNAME),
        (mixed & it.labelled(cues.POSTCODE), Kind.POSTCODE),
        (
            (mixed | code) & it.labelled(cues.NUMBER) | likely & it.labelled(cues.HOLDER),
            Kind.NUMBER,
        ),
        (handle & it.near(cues.USERNAME), Kind.USERNAME),
        (likely & it.asked(cues.NUMBER), Kind.NUMBER),
        (likely & mixed & it.near(cues.PASSWORD | cues.SECURITY), Kind.SECRET),
        (likely & it.near(cues.POSTCODE), Kind.POSTCODE),
        (code & handle, Kind.USERNAME),
        (code | (likely & (stream.sizes[it.turn] == 1) & ~handle), Kind.NUMBER),
    )
