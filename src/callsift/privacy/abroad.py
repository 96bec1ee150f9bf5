"""Which turns are not in English, and what is known of their words."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Flags, Ints
from callsift.privacy import cues, lexicon, marks
from callsift.privacy.marks import COMMON, FOREIGN, GIVEN, NAME, WORDLIKE
from callsift.text.wording import folded, wording

# What the English dictionary says of a foreign word means nothing.
_ENGLISH_ONLY = (
    NAME
    | WORDLIKE
    | marks.UNUSUAL
    | marks.UNKNOWN
    | marks.OBSCURE
    | marks.STRANGE
    | marks.INFLECTED
)
_FALSE_FRIENDS = {"am": cues.UNIT, "im": cues.INTRODUCTION, "an": cues.BEFORE_THING}
_OTHER_SCRIPTS = ("ru", "uk", "bg", "el", "ar", "he", "fa", "ur", "hi")
# How many words the rest of its conversation counts for in a turn. An English one has addresses
# such as "rue de l'église".
_FOREIGN_LEANING, _ENGLISH_LEANING = 1.5, 3.5


def foreign_turns(foreign: Ints, english: Ints, conversations: Ints) -> Flags:
    """From each turn's counts of words that only other languages have, and only English."""
    lead = foreign - english
    is_foreign = np.bincount(conversations, lead)[conversations] > 0
    turns: Flags = lead + np.where(is_foreign, _FOREIGN_LEANING, -_ENGLISH_LEANING) > 0
    return turns


def translated(traits: NDArray[np.uint64], keys: Iterable[str], ids: Ints) -> NDArray[np.uint64]:
    """The traits of foreign tokens, in order. Each has an id among the `keys`, or -1 for a gap."""
    plain = folded(pl.Series(list(keys), dtype=pl.String)).to_list()
    phrases, known = cues.other_phrases(), _known()
    used = np.flatnonzero(np.bincount(ids[ids >= 0])).tolist()
    gained, lost = np.zeros((2, len(plain) + 1), np.uint64)
    numbers = np.zeros(len(plain) + 1, np.int16)
    for at in used:
        key = plain[at] or "'"
        gained[at] = known.get(key, 0) | phrases.alone.get(key, 0) | FOREIGN
        lost[at] = _FALSE_FRIENDS.get(key, 0) | _ENGLISH_ONLY
        numbers[at] = phrases.numbers.get(key, 0)
    traits = traits & ~lost[ids] | gained[ids]
    phrases.mark(numbers[ids], traits)
    return traits


def is_listed(word: str) -> bool:
    return bool(_known().get(word, 0) & NAME)


@cache
def _known() -> dict[str, int]:
    given, surnames = lexicon.names_abroad()
    known = dict.fromkeys(surnames, NAME) | dict.fromkeys(given, NAME | GIVEN)
    fillers = (
        wording(code).fillers for code in (*lexicon.LATIN_LANGUAGES.split(), *_OTHER_SCRIPTS)
    )
    for word in lexicon.COMMON_WORDS.union(*fillers):
        is_name = lexicon.is_usual_name(word) if word.isascii() else word in given
        known[word] = COMMON | (WORDLIKE | GIVEN) * (is_name or word in lexicon.WORDLIKE_NAMES)
    return known
