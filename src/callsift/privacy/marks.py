"""The placeholders, and the traits that a token can have: one bit each."""

from enum import IntEnum
from itertools import count

import numpy as np


class Kind(IntEnum):
    NAME = 1
    EMAIL = 2
    PHONE = 3
    ADDRESS = 4
    POSTCODE = 5
    CARD = 6
    NUMBER = 7
    USERNAME = 8
    SECRET = 9


PLACEHOLDER = rf"\[(?:{'|'.join(Kind.__members__)})\]"

_PLACES = count()


def trait() -> int:
    """The next free bit. Fails once there are more traits than a token has bits."""
    return int(np.uint64(1 << next(_PLACES)))


# How it is written.
WORD = trait()  # letters alone
TITLE = trait()
UPPER = trait()
LETTER = trait()  # a single one
NUMERAL = trait()  # digits, typed or spoken, that are no time, date or amount
MIXED = trait()  # letters with digits
CODE = trait()  # mixed, and too long and odd to be a word
DATE = trait()
FRACTION = trait()  # or a range: 4/5, 10-12
ORDINAL = trait()  # or another measure: 3rd, 256gb
MAIL = trait()  # an email address or a @handle
GLUED = trait()  # no space comes before it
STOP = trait()  # ends a sentence or a turn
JOINER = trait()  # can stand between the parts of a number or an address
TURN_END = trait()
CASELESS = trait()  # in a script without capitals

# What is known of the word. See `lexicon.traits_of`.
COMMON = trait()
NAME = trait()
WORDLIKE = trait()  # a usual name that is also a word: mark, brown
UNUSUAL = trait()  # could be a name: a rare word, or a word that is a name somewhere
UNKNOWN = trait()  # in no dictionary
OBSCURE = trait()  # a rare word with no other forms: botany, or a name that no list has
STRANGE = trait()  # more likely a name than anything else
INFLECTED = trait()  # ends as only words do: expired, missing
PLACE = trait()
LEARNED = trait()  # ordinary in this corpus
GIVEN = trait()  # a listed first name, outside English
STOP_WORD = trait()  # of some other language, and perhaps of English too
FOREIGN = trait()  # not English: first for words that show it, then for all of their turn
