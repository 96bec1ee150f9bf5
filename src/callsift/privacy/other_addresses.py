"""Street addresses outside English, in scripts with spaces."""

from callsift.privacy import cues, marks
from callsift.privacy.marks import CASELESS, COMMON, FOREIGN, LEARNED, MIXED, NUMERAL, WORD, Kind
from callsift.privacy.stream import Runs, Stream

_LABELS = cues.ADDRESS | cues.NUMBER | cues.HOLDER | cues.PHONE | cues.POSTCODE | cues.GREETING
_SIGNS = cues.STREET | cues.WAY


def mask_other_addresses(stream: Stream) -> None:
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
