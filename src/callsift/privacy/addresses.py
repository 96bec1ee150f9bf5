"""Street addresses: a run of numbers and proper words, with a street word or a cue."""

import numpy as np

from callsift.core.arrays import Flags, spans
from callsift.privacy import cues, marks
from callsift.privacy.marks import COMMON, JOINER, LETTER, MIXED, NUMERAL, WORD, Kind
from callsift.privacy.stream import Runs, Stream, Tokens

_PROPER = marks.NAME | marks.WORDLIKE | marks.UNUSUAL | marks.UNKNOWN | marks.PLACE
ROADS = "street st road rd avenue ave boulevard blvd lane ln terrace crescent parkway mews grove"
_WAYS = "drive dr close court way place row gardens"
_NO_STREET = "google flash hard disk usb test wall toll"
_PLACING = "on along near at in off outside down"
LONGEST_STREET = 3  # words before the word for a street
_SIGNS = cues.STREET | cues.WAY | cues.ADDRESS


def mask_addresses(stream: Stream) -> None:
    _mask_streets(stream)
    said, near = stream.said, stream.said | (stream.asked & cues.ADDRESS)
    hinted = ((said & (NUMERAL | MIXED | marks.FRACTION)) != 0) & ((near & _SIGNS) != 0)
    chosen = hinted | (((said & (cues.STREET | cues.WAY)) != 0) & ((near & cues.ADDRESS) != 0))
    chosen[stream.turn[stream.kinds == Kind.ADDRESS]] = True
    chosen &= ~stream.foreign
    if not chosen.any():
        return
    it = Tokens(stream, spans(stream.turn_starts[chosen], stream.sizes[chosen]))
    it = it[(it.kind() == 0) | (it.kind() == Kind.ADDRESS)]
    street = it.kind() > 0
    number, proper = _is_number(it), _is_proper(it)
    doctor = it.is_one_of("dr") & ~street
    member = (street | number | proper | it.has(cues.STREET | cues.WAY)) & ~doctor
    members = it[member]
    runs = Runs(members, it[_can_stand_inside(it) & ~doctor], gap=4)
    numbers = runs.total(number[member])
    typed = runs.total((number & ~it.has(WORD))[member])
    names = runs.total((proper & ~it.has(cues.WAY))[member])
    streets, ways = runs.total(members.has(cues.STREET)), runs.total(members.has(cues.WAY))
    first, last = runs.first, runs.last
    length = last.rows - first.rows + 1
    cued = first.asked(cues.ADDRESS) | first.labelled(cues.ADDRESS)
    told = first.labelled(cues.ADDRESS) & first.has(NUMERAL) & (length > 2)
    numbered = first.has(NUMERAL | MIXED) & (length > 2)
    italian = first.is_one_of("via") & last.has(NUMERAL) & (length < 5)
    is_address = ((streets > 0) & (numbers > 0) & (length > 2 - (names > 0))) | first.english & (
        ((ways > 0) & (typed > 0) & (names > 0) & (numbered | (typed > 1) | italian))
        | (cued & ((typed + numbers > 1) | told) & (names + ways + streets > 0) & (length > 1))
        | (cued & (streets + ways > 0) & (runs.total(_is_rare(members)) > 0) & (length > 1))
        | (first.near(cues.ADDRESS) & (typed > 0) & (names > 1))
    )
    is_address |= runs.total(street[member]) > 0
    runs.mask((is_address, Kind.ADDRESS))
    # No list has every word for a street: 12 Okafor Nook.
    open_ended = is_address & ~last.has(cues.STREET | cues.WAY | NUMERAL | MIXED)
    town = is_address & (last.digits == 5)  # 69003 Lyon
    ends = last[town | (open_ended & ((streets == 0) | first.has(cues.STREET)))].moved(1)
    word = ends.has(WORD) & ~ends.is_one_of(":", 1)
    ends.mask((word & (~ends.has(COMMON) | ends.capital), Kind.ADDRESS))


def _mask_streets(stream: Stream) -> None:
    """A street's name, with or without a number: Maple Street, on old mill close."""
    ends = stream.unmasked(cues.STREET | cues.WAY)
    ends = ends[ends.is_one_of(f"{ROADS} {_WAYS}")]
    if not len(ends):
        return
    # Birmingham New Street is a station.
    other = (
        ends.is_one_of(_NO_STREET, -1) | ends.has(marks.PLACE, -2) | ends.is_one_of("station", 1)
    )
    other |= ends.is_one_of("close way place") & ends.is_one_of("to by", 1)
    ends = ends[~other & ends.english]
    first, rare = ends, np.zeros(len(ends), bool)
    for _ in range(LONGEST_STREET):
        it = first.moved(-1)
        word = it.has(WORD) & ~it.has(COMMON | NUMERAL | marks.INFLECTED | cues.UNIT)
        word &= ~it.is_one_of(_PLACING) & (it.has(marks.TITLE) | ~ends.has(marks.TITLE))
        word |= it.is_one_of("'s") & ~it.has(COMMON, -1)
        word |= it.is_one_of("old new main high n s e w") | (it.capital & ends.capital)
        rare |= word & it.has(_PROPER | cues.WAY)
        first = first.moved(-word.astype(np.int64))
    road, cased = ends.is_one_of(ROADS), ends.capital & first.has(marks.TITLE)
    housed = _is_number(first.moved(-1)) & (rare | ~ends.is_one_of("place way"))
    placed = first.is_one_of(_PLACING, -1) | (first.asked(cues.ADDRESS) & first.has(marks.STOP, -1))
    title = ends.is_one_of("dr st") & (
        ends.has(_PROPER, 1) | ends.is_one_of(".", 1) & ends.has(_PROPER, 2)
    )
    # A number is enough; else it takes two signs.
    found = housed | (~title & (road.astype(int) + rare + cased + placed > 1))
    sizes = (ends.rows - first.rows + 1) * (found & (first.rows < ends.rows))
    stream.kinds[spans(first.rows, sizes)] = Kind.ADDRESS


def _is_number(it: Tokens) -> Flags:
    """Could be a house's, a flat's or a postcode."""
    counted = it.has(cues.UNIT, 1) | (it.is_one_of("-", 1) & it.has(cues.UNIT, 2))
    counted |= it.has(cues.BEFORE_AMOUNT, -1) & (it.digits < 5)
    number = it.has(NUMERAL | MIXED | marks.FRACTION) & (it.digits < 10)
    number |= it.has(marks.ORDINAL) & it.has(MIXED, -1)  # NG9 0TH
    number &= (it.digits < 7) | (it.size > it.digits) | it.has(_PROPER, 1)
    number &= ~it.has(marks.CODE) | ((it.size < 8) & it.has(marks.STOP | COMMON, 1))
    word = it.is_one_of("one oh") & ~it.has(NUMERAL, 1) & ~it.has(NUMERAL, -1)
    return number & ~counted & ~word


def _is_proper(it: Tokens) -> Flags:
    proper = (it.has(_PROPER | marks.UPPER) | it.capital) & ~it.has(COMMON | NUMERAL)
    label = it.has(cues.ADDRESS | cues.GREETING | cues.POSTCODE | cues.NUMBER | cues.UNIT)
    beside = it.has(cues.STREET, -1) | (it.has(cues.STREET, -2) & it.has(cues.PARTICLE, -1))
    compound = it.has(cues.STREET) & it.has(marks.UNKNOWN)
    return proper & ~label & (it.english | beside | compound | it.has(NUMERAL, -1))


def _is_rare(it: Tokens) -> Flags:
    return it.has(marks.NAME | marks.STRANGE) & ~it.has(marks.LEARNED | cues.WAY)


def _can_stand_inside(it: Tokens) -> Flags:
    full_stop = it.is_one_of(".")
    shortened = it.has(cues.STREET | cues.WAY | LETTER | marks.UNKNOWN, -1) | it.is_one_of("no", -1)
    state = (it.is_one_of(", ( /", -1) & ~it.has(COMMON, 1)) | (it.moved(1).digits == 5)
    state &= it.has(WORD) & (it.size == 2) & ~it.has(cues.LINK)
    inside: Flags = (
        (it.has(WORD) & ~it.has(COMMON | cues.UNIT) & it.english)
        | it.has(JOINER | cues.PARTICLE | marks.WORDLIKE | marks.ORDINAL)
        | (it.has(LETTER) & ~it.is_one_of("i"))
        | it.is_one_of("# ' 's new main little san no")
        | (it.has(marks.STOP) & ~it.is_one_of(". ! ?"))
        | (full_stop & shortened)
        | it.capital
        | state
    )
    return inside
