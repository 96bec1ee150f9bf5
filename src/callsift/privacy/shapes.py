"""Cuts what stands between two spaces into tokens, and says what each looks like."""

# ruff: noqa: RUF001 (people type curly apostrophes)

import re
import struct
from collections.abc import Iterator
from functools import cache, lru_cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from callsift.core.arrays import Ints
from callsift.privacy import cues, lexicon, marks
from callsift.privacy.marks import (
    CODE,
    FOREIGN,
    GLUED,
    JOINER,
    MIXED,
    NUMERAL,
    STOP,
    TURN_END,
    WORD,
)

# What follows a turn: another speaker, more from the same one, or another conversation.
REPLY, MORE, LAST = "\0", "\1", "\2"
REACH = 6  # no rule looks further from a token, so this many blanks part two conversations

# Scripts written without spaces are left out, or a name would take its whole sentence with it.
# So is Korean, whose particles cling to names and numbers.
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3005\u3012\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+)")
_LATIN = "\0-\u036f\u1e00-\u1eff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0980-\u0dff\u200c"
_LETTERS = r"(?:[^\W\u0370-\u1dff]|[\u0300-\u036f])+"
_OTHER_LETTERS = rf"[^\W{_LATIN}](?:[^\W{_LATIN}]|[{_MARKS}]|(?<=[א-ת])'(?=[א-ת]))*"
_LINKS = "[是为為码碼号號はがを은는이가을를]*"  # what stands between a label and its detail
_DIGIT = r"(?:\(\d+\)|\d)"
_TOKEN = re.compile(
    rf"(?P<held>{marks.PLACEHOLDER})"
    rf"|(?P<mail>[\w.+%'-]{{1,64}}@[^\W_][\w-]*(?:\.[A-Za-z0-9-]+)*|@[A-Za-z_][\w.]+\w)"
    rf"|(?P<numeral>\+?{_DIGIT}(?:[-/.,:]?{_DIGIT})*(?:x\d{{3,5}})?(?![A-Za-z\d_]))"
    r"|(?P<clipped>[A-Za-z]+['’](?i:t|ll|re|ve|clock)\b|['’](?i:[smd])\b)"
    rf"|(?P<word>(?:[OoDd]['’]|[AaEe]l-|[A-Za-z]{{1,4}}-(?=\d{{3}}))?{_LETTERS}"
    r"(?:-[A-Za-z]*\d\w{2,})*)"
    rf"|(?P<other>{_OTHER_LETTERS})|[^\s]|\n"
)
# Letters and digits with a symbol among them, as in no sentence.
_PASSWORD = re.compile(
    r"(?=.*\d)(?=.*[A-Za-z])(?![A-Za-z]*[#$]\d+\W*$|\(?#?\w+[!)]*\W?$)[\w!@#$%^&*+()]{6,64}"
    r"(?=[.,?]?$)"
)
_BRAND = re.compile(r"[a-z][A-Z]|[A-Z][a-z]{3,}[A-Z]{2}|[A-Z]{2,}s$")  # eSIM, ChromeOS, PDFs
_SYMBOL = re.compile(r"[!@#$%^&*+()_].")
_DATE = re.compile(
    r"(?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)?\d\d"
)
_AMOUNT = re.compile(
    r"\d{1,3}(?:,\d{3})+(?:\.\d\d)?|\d+[.,]\d\d?|\d\d?:\d\d.*|\d\d?/20\d\d"
    r"|\d{1,3}(?:\.\d{3})+,\d\d"
)
_NUMERALS = ((_DATE, marks.DATE), (_AMOUNT, 0), (re.compile(r"\d\d?[-/]\d\d?"), marks.FRACTION))
_MEASURE = re.compile(
    r"\d{1,6}(?:st|nd|rd|th|[ap]m|[kmgt]b(?:ps)?|[mg]hz|mah|kg|k|s)(?:-\d+[ap]m)?|[\d-]+t\d\d"
    r"|\d\d?[a-z]{2}-\d\d?[a-z]{2}"
)
_COMPOUND_STREET = re.compile(
    r".{3}(?:stra(?:ß|ss)e|str|gasse|allee|platz|weg|straat|laan|gracht|plein|kade|dreef|singel|steeg)$"
)
ONES = "one two three four five six seven eight nine"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_SPOKEN = dict.fromkeys(f"zero oh double triple hundred {ONES} {TENS}".split(), 1)
_SPOKEN |= dict.fromkeys(_TEENS.split(), 2)
_SIGNS = dict.fromkeys(".!?\n¿¡", STOP) | dict.fromkeys([*",-/()–", "dash", "uh", "um"], JOINER)


# In lower case; its start and stop; traits; digits; number in `cues.PHRASES`.
Token = tuple[str, int, int, int, int, int]
_RECORD = struct.Struct("<iiQih")
_FIELDS = np.dtype(
    [("start", "<i4"), ("stop", "<i4"), ("traits", "<u8"), ("digits", "<i4"), ("word", "<i2")]
)


def tabled(chunks: list[str]) -> tuple[str, Ints, NDArray[np.void]]:
    """The tokens' keys, each before a space, how many each chunk has, and their other fields."""
    packed = list(map(_packed, chunks))
    keys = "".join(map(itemgetter(0), packed))
    records = list(map(itemgetter(1), packed))
    counts = np.fromiter(map(len, records), np.int64) // _RECORD.size
    return keys, counts, np.frombuffer(b"".join(records), _FIELDS)


@lru_cache(maxsize=200_000)
def _packed(chunk: str) -> tuple[str, bytes]:
    """Flat, as the garbage collector would spend longer on tuples than the rules on their work."""
    tokens = _tokens_of(chunk)
    keys = "".join([f"{token[0]} " for token in tokens])
    return keys, b"".join([_RECORD.pack(*token[1:]) for token in tokens])


def _tokens_of(chunk: str) -> tuple[Token, ...]:
    if chunk.isascii() and chunk.isalpha():
        return (_token(chunk, "word", 0),)
    if chunk.isascii() and chunk[:-1].isalpha() and chunk[-1] in ".,?!":
        return _token(chunk[:-1], "word", 0), _token(chunk[-1], None, len(chunk) - 1)
    if chunk in (REPLY, MORE, LAST):
        blanks = [STOP] * (REACH if chunk == LAST else 0)
        end = STOP | TURN_END | (JOINER if chunk == MORE else 0)
        return tuple(("", 0, 1, traits, 0, 0) for traits in [*blanks, end])
    if not chunk.isascii() and len(pieces := _UNSPACED.split(chunk)) > 1:
        return tuple(_among_unspaced(pieces))
    if len(chunk) < 66 and _SYMBOL.search(chunk) and (odd := _PASSWORD.match(chunk)):
        rest = [_token(sign, None, odd.end()) for sign in chunk[odd.end() :]]
        return ((odd[0].lower(), 0, odd.end(), MIXED | CODE, 0, 0), *rest)
    return tuple(_token(it[0], it.lastgroup, it.start()) for it in _TOKEN.finditer(chunk))


def _among_unspaced(pieces: list[str]) -> Iterator[Token]:
    """Every second piece is unspaced text, in which only the cues are told apart."""
    start = 0
    for at, piece in enumerate(pieces):
        if at % 2:
            for it in _unspaced_cues().finditer(piece):
                yield it[1] or "", start + it.start(), start + it.end(), FOREIGN, 0, 0
        else:
            for key, first, last, traits, digits, number in _tokens_of(piece):
                yield key, start + first, start + last, traits, digits, number
        start += len(piece)


@cache
def _unspaced_cues() -> re.Pattern[str]:
    """A cue or what lies between cues. One character is a cue only at the start: "5元"."""
    found = sorted(filter(_UNSPACED.fullmatch, cues.other_phrases().alone), key=len, reverse=True)
    cue = "|".join(it for it in found if len(it) > 1 or it in "请請伺〒")
    first = "".join(it for it in found if len(it) == 1)
    return re.compile(f"({cue}|^[{first}]){_LINKS}|.+?(?={cue}|$)")


def _token(text: str, group: str | None, start: int) -> Token:
    key = text.lower().replace("’", "'").replace("i\u0307", "i")
    traits, digits, phrase_word = _described(key, group)
    if traits & WORD and text[0].isupper():
        traits |= marks.UPPER if text.isupper() else marks.TITLE
        if group == "word" and not key.isascii() and key not in lexicon.everyday_abroad():
            traits &= ~FOREIGN  # with a capital, an accent is as likely a name's
    if traits & marks.STRANGE and _BRAND.match(text):
        traits &= ~(marks.STRANGE | marks.TITLE)
    return key, start, start + len(text), traits | (start and GLUED), digits, phrase_word


@lru_cache(maxsize=100_000)
def _described(key: str, group: str | None) -> tuple[int, int, int]:
    traits, digits = _SIGNS.get(key, 0), _SPOKEN.get(key, 0)
    if group == "numeral":
        digits = sum(map(str.isdigit, key))
        traits = next((trait for shape, trait in _NUMERALS if shape.fullmatch(key)), NUMERAL)
    elif group == "word":
        traits |= _word(key) | (NUMERAL if digits else 0)
    elif group == "other":
        traits = WORD | FOREIGN | (marks.CASELESS if key == key.upper() else 0)
        traits |= marks.LETTER | marks.COMMON if len(key) == 1 else 0
    elif group == "clipped":
        traits = marks.COMMON
    elif group == "mail":
        traits = marks.MAIL
    return traits | cues.PHRASES.alone.get(key, 0), digits, cues.PHRASES.numbers.get(key, 0)


def _word(key: str) -> int:
    if not key.strip("_"):
        return 0
    if key.isalpha() or not re.search(r"\d", key):
        if len(key) == 1:
            return WORD | marks.LETTER | marks.COMMON
        street = cues.STREET if _COMPOUND_STREET.search(key) else 0
        is_particle = cues.PHRASES.alone.get(key, 0) & cues.PARTICLE
        foreign = marks.STOP_WORD if is_particle else lexicon.foreignness(key)
        return WORD | lexicon.traits_of(key) | street | foreign
    if _MEASURE.fullmatch(key):
        return marks.ORDINAL
    # "iphone12" and "2nights" are a word and a count that lost their space.
    stem = key.strip("0123456789-")
    wordy = len(stem) > 3 and len(key) - len(stem) < 4 and lexicon.is_plain_word(stem)
    return MIXED | (CODE if len(key) > 5 and not wordy else 0)
