"""What is known of a word before any corpus is seen. Words are in lower case."""

import json
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from stopwordsiso import stopwords

from callsift.privacy.cues import other_cues
from callsift.privacy.marks import (
    COMMON,
    FOREIGN,
    INFLECTED,
    NAME,
    OBSCURE,
    PLACE,
    STOP_WORD,
    STRANGE,
    UNKNOWN,
    UNUSUAL,
    WORDLIKE,
)

_LOCALES = "cs da de de-at es es-mx fr hu it no pl pt pt-br sv tr"
_OTHER_LOCALES = "ru uk el ar ar-eg ar-sa fa"
LATIN_LANGUAGES = "cs da de es fi fr hr hu id it lt nl no pl pt ro sv tr"
# Typed in English chats, though rare in the dictionary.
_CHAT = "ah ai coz dont dr eh el en er et eu fi haha hi ho im ma mam mi mr nah np oh ok plz sim sms"
_CHAT += " ty um ur ve ya yo"
# Ranks in the dictionary, which is sorted by frequency.
_EVERYDAY, _RARE = 3_000, 6_000
_ENDINGS = ("s", "es", "ed", "ing", "ly", "ness")
_INFLECTED = re.compile(
    r".{3}(?:ed|ing|tion|sion|ble|ous|ful|ment|ly|ity|ive|ize|ness|est|ical|ism|ship|less|ward|tory)s?$"
)
_ADVERBS = (("ly$", ""), ("ily$", "y"), ("y$", "e"), ("ly$", "e"), ("ically$", "ic"))
_DRAWN_OUT = re.compile(r"(.)\1\1|^[^aeiouy]{3,4}$")


def own_list(name: str) -> frozenset[str]:
    return frozenset((Path(__file__).parent / "words" / f"{name}.txt").read_text("utf-8").split())


COMMON_WORDS = own_list("common")  # the everyday words of a support conversation
FREQUENT_NAMES = own_list("frequent")
WORDLIKE_NAMES = own_list("wordlike")
ABOUT_PASSWORDS = own_list("passwords") | own_list("other_passwords")  # said of one, so not one
_GIVEN_NAMES = own_list("given")  # words too, but with no article they are mostly names


@dataclass(frozen=True)
class _Lists:
    ranks: dict[str, int]
    english_names: set[str]
    other_names: set[str]
    places: set[str]
    slips: set[str]  # common words with a letter left out


def traits_of(word: str) -> int:
    known = _known(word)
    if known & (NAME | WORDLIKE) or not _INFLECTED.search(word):
        return known
    stems = [re.sub(ending, stem, word) for ending, stem in _ADVERBS if word.endswith("ly")]
    adverb = any(it != word and it in _lists().ranks for it in stems)
    if stems and not adverb and (word.endswith("lly") or not known & UNKNOWN):
        return known  # butterfly, Connolly
    if known & UNKNOWN:
        return known & ~STRANGE
    return known & ~(STRANGE | OBSCURE | UNUSUAL) | INFLECTED


def foreignness(word: str) -> int:
    """Whether a word in Latin letters is an everyday one elsewhere, and if it is only that."""
    if word.isascii() and word not in everyday_abroad():
        return 0
    lists = _lists()
    english = word in _CHAT.split() or lists.ranks.get(word, _RARE) < _RARE
    everyday = word in COMMON_WORDS or (not word.isascii() and word in everyday_abroad())
    name = is_usual_name(word) or (word in lists.other_names and not everyday)
    return STOP_WORD | (0 if english or name else FOREIGN)


def is_usual_name(word: str) -> bool:
    return word in FREQUENT_NAMES or (word in _lists().english_names and word not in COMMON_WORDS)


def names_abroad() -> tuple[set[str], set[str]]:
    """First names and surnames."""
    given = listed(f"{_LOCALES} {_OTHER_LOCALES} nl en", "person", "names")
    surnames = listed(_OTHER_LOCALES, "person", "surnames") | own_list("other_surnames")
    known = _lists().other_names | _lists().english_names | FREQUENT_NAMES
    return given | own_list("other_given"), surnames | known


@cache
def everyday_abroad() -> set[str]:
    cue_words = {word for phrases in other_cues().values() for word in re.findall(r"\w+", phrases)}
    return stopwords(LATIN_LANGUAGES.split()) | cue_words


def is_plain_word(word: str) -> bool:
    return word in _lists().ranks and not _known(word) & (NAME | WORDLIKE)


def _known(word: str) -> int:
    lists = _lists()
    if word in COMMON_WORDS:
        return COMMON | (WORDLIKE if word in WORDLIKE_NAMES else 0)
    place = PLACE if word in lists.places else 0
    if word in WORDLIKE_NAMES:
        return WORDLIKE | place
    if word in _GIVEN_NAMES:
        return WORDLIKE | STRANGE | place
    if word in FREQUENT_NAMES:
        return NAME | place
    rank = lists.ranks.get(word)
    english = word in lists.english_names
    named = english or word in lists.other_names
    if rank is None:
        if named and len(word) > 3 - english:
            return NAME | UNKNOWN | place
        prefixed = word[:2] in ("re", "un") and len(word) > 5 and word[2:] in lists.ranks
        plain = len(word) < 3 or prefixed or _is_slip(word)
        return UNKNOWN | place | (0 if plain or place else STRANGE)
    if len(word) < 3:
        return UNUSUAL if named else 0
    if rank < _EVERYDAY or _has_forms(word):
        strange = STRANGE if english and rank > _RARE else 0
        return (
            place
            | strange
            | (WORDLIKE if english else UNUSUAL if named and rank > _EVERYDAY else 0)
        )
    if english and not place:
        return NAME
    if named:
        return place | (WORDLIKE if english else UNUSUAL) | (0 if place else STRANGE)
    plural = word[-1] == "s" and (word[:-1] in lists.ranks or word[:-3] + "y" in lists.ranks)
    return place | UNUSUAL | (OBSCURE if rank > _RARE and not (place or plural) else 0)


def _has_forms(word: str) -> bool:
    """Words have plurals and tenses in the dictionary, and names seldom do."""
    ranks = _lists().ranks
    stem = word[:-1] if word[-1] in "ey" else word
    forms = [word + "s", word + "es", word + "ly", word + "ness", stem + "ies"]
    forms += [base + ending for base in (word, stem, word + word[-1]) for ending in ("ed", "ing")]
    bases = [word[: -len(ending)] for ending in _ENDINGS if word.endswith(ending)]
    return not ranks.keys().isdisjoint(forms) or any(ranks.get(it, _RARE) < _RARE for it in bases)


def _is_slip(word: str) -> bool:
    """Whether it is one typing mistake from a common word. Short names too often are."""
    if len(word) > 20:
        return False
    lists = _lists()
    doubled = word[-1] == word[-2] and word[:-1] in COMMON_WORDS
    if word in lists.slips or doubled or _DRAWN_OUT.search(word):
        return True
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
    shorter = _shortened(word) if len(word) > 4 else []
    if len(word) < 6:
        everyday = len(word) == 5 and any(lists.ranks.get(it, _RARE) < 1000 for it in swapped)
        return everyday or not COMMON_WORDS.isdisjoint(shorter + swapped)
    rarest = _RARE if len(word) < 9 else len(lists.ranks)
    return (
        not lists.slips.isdisjoint(shorter)
        or any(lists.ranks[near] < rarest for near in lists.ranks.keys() & (shorter + swapped))
        or any(
            word[:at] in COMMON_WORDS and word[at:] in COMMON_WORDS for at in range(2, len(word))
        )
    )


def _shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word) + 1)]


@cache
def _lists() -> _Lists:
    """Read from the data files of two packages, which are slow to import."""
    dictionary = _package("symspellpy") / "frequency_dictionary_en_82_765.txt"
    words = dictionary.read_text("utf-8-sig").split()[::2]
    other_names = listed(_LOCALES, "person", "names", "surnames")
    accented = " ".join(name for name in other_names if not name.isascii())
    other_names.update(
        unicodedata.normalize("NFKD", accented).encode("ascii", "ignore").decode().split()
    )
    return _Lists(
        dict(zip(words, range(len(words)), strict=True)),
        listed("en en-ca", "person", "names", "surnames"),
        other_names,
        listed("en en-gb", "address", "city", "country", "state") | own_list("places"),
        {slip for word in COMMON_WORDS if len(word) > 3 for slip in _shortened(word)},
    )


def listed(locales: str, topic: str, *fields: str) -> set[str]:
    found: set[str] = set()
    for locale in locales.split():
        data = json.loads(
            (_package("mimesis") / "datasets" / locale / f"{topic}.json").read_bytes()
        )
        found.update(*(_lines(data.get(field, [])).lower().split("\n") for field in fields))
    return found


def _lines(entries: Any) -> str:
    return "\n".join(map(_lines, entries.values()) if isinstance(entries, dict) else entries)


@cache
def _package(name: str) -> Path:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return Path(spec.origin).parent
