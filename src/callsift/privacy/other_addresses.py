"""Street addresses outside English, in scripts with spaces."""

import numpy as np

from callsift.core.arrays import spans
from callsift.privacy import cues, marks
from callsift.privacy.addresses import LONGEST_STREET, ROADS
from callsift.privacy.marks import CASELESS, COMMON, FOREIGN, LEARNED, MIXED, NUMERAL, WORD, Kind
from callsift.privacy.stream import Runs, Stream

_LABELS = cues.ADDRESS | cues.NUMBER | cues.HOLDER | cues.PHONE | cues.POSTCODE | cues.GREETING
_SIGNS = cues.STREET | cues.WAY


def mask_other_addresses(stream: Stream) -> None:
    _mask_runs(stream)
    _mask_english_streets(stream)


def _mask_english_streets(stream: Stream) -> None:
    """A street keeps its name in any language: "vivo en 88 old mill road"."""
    ends = stream.where(FOREIGN)
    first = ends = ends[ends.is_one_of(f"{ROADS} drive close court way row gardens")]
    if not len(ends):
        return
    for _ in range(LONGEST_STREET):
        it = first.moved(-1)
        word = it.has(WORD) & ~it.has(NUMERAL | cues.UNIT | marks.STOP_WORD)
        word |= it.is_one_of("old new main high n s e w")
        first = first.moved(-word.astype(np.int64))
    housed = first.has(NUMERAL | MIXED, -1) & (first.moved(-1).digits < 7)
    sizes = (ends.rows - first.rows + 2) * (housed & (first.rows < ends.rows))
    stream.kinds[spans(first.rows - 1, sizes)] = Kind.ADDRESS


def _mask_runs(stream: Stream) -> None:
    """A run of numbers and proper words, with a word for a street or in answer to a request."""
    it = stream.unmasked(FOREIGN)
    it = it[
        it.near(cues.STREET | cues.ADDRESS)
        & it.beside(NUMERAL | MIXED | marks.FRACTION | cues.STREET)
    ]
    if not len(it):
        return
    number = it.has(NUMERAL | MIXED | marks.FRACTION | marks.ORDINAL) & ~it.has(WORD | marks.CODE)
    number &= (it.digits < 7) & ~it.has(cues.UNIT, 1) & ~it.has(cues.BEFORE_AMOUNT, 1)
    number &= ~it.labelled(cues.NUMBER | cues.HOLDER | cues.PHONE | cues.PIN)
    # What follows "rue de la" or a postcode belongs, however ordinary.
    named = it.has(cues.STREET, -1) | (it.has(cues.STREET, -2) & ~it.has(WORD, -1))
    named |= it.has(cues.PARTICLE, -1) & (it.has(cues.STREET, -2) | it.has(cues.STREET, -3))
    capital = it.has(marks.TITLE | marks.UPPER)
    named |= capital & ((it.moved(-1).digits >= 4) | it.has(cues.STREET, 1))
    plain = it.has(CASELESS) & (it.has(_SIGNS | NUMERAL, 1) | it.has(cues.STREET, -2))
    plain |= it.asked(cues.ADDRESS) & it.has(CASELESS | marks.NAME)
    proper = (named & (capital | ~it.has(COMMON))) | ((capital | plain) & ~it.has(COMMON | LEARNED))
    proper &= it.has(WORD) & ~it.has(_LABELS) & (~it.has(COMMON) | it.capital)
    part = it.has(cues.WAY) & (
        it.has(NUMERAL, 1) | (it.has(NUMERAL | marks.FRACTION, 2) & ~it.has(WORD, 1))
    )
    part |= it.is_one_of("weg") & it.is_one_of("-", -1)
    part |= it.is_one_of("c") & it.is_one_of(". /", 1) & it.has(marks.TITLE, 2)  # calle
    member = number | proper | part | it.has(cues.STREET)
    shortened = it.is_one_of(". :") & it.has(_SIGNS | marks.LETTER, -1)
    inside = it.has(marks.JOINER | cues.PARTICLE | marks.LETTER) | it.is_one_of("' des dos das")
    members = it[member]
    runs = Runs(members, it[inside | shortened], gap=3)
    streets, names = runs.total(members.has(cues.STREET)), runs.total(proper[member])
    compound = runs.total(members.has(cues.STREET) & (members.size > 7))
    cued = runs.first.asked(cues.ADDRESS) | runs.first.labelled(cues.ADDRESS)
    found = (names + compound > 0) & (cued | (streets > 0)) & (runs.total(number[member]) > 0)
    found |= cued & (streets > 0) & (names > 0)
    runs.mask((found, Kind.ADDRESS))
