"""A name, user name or secret that is found once is masked throughout its conversation."""

import numpy as np

from callsift.core.arrays import Ints
from callsift.privacy import cues, marks
from callsift.privacy.marks import COMMON, NAME, TITLE, UNKNOWN, WORD, Kind
from callsift.privacy.stream import Stream, Tokens

_NAMELIKE = NAME | UNKNOWN | marks.WORDLIKE | marks.UNUSUAL | marks.FOREIGN
_SPREADING = [Kind.NAME, Kind.USERNAME, Kind.SECRET]


def spread(stream: Stream, known: list[tuple[int, str, Kind]]) -> None:
    """Masks a word throughout the conversation in which it was found, or is `known` to belong."""
    found = Tokens(stream, np.flatnonzero(np.isin(stream.kinds, _SPREADING)))
    found = found[
        found.has(WORD | marks.MIXED) & ~found.has(marks.LETTER | marks.NUMERAL | cues.PARTICLE)
    ]
    given = [
        (conversation * len(stream.keys) + stream.keys[key], kind)
        for conversation, key, kind in known
        if key in stream.keys
    ]
    given_pairs, given_kinds = np.array(given, np.int64).reshape(-1, 2).T
    wanted, firsts = np.unique(np.concatenate([given_pairs, _pairs(found)]), return_index=True)
    if not len(wanted):
        return
    kinds = np.concatenate([given_kinds, found.kind()])[firsts]
    anywhere = np.zeros(len(stream.keys), bool)
    anywhere[wanted % len(stream.keys)] = True
    it = Tokens(stream, np.flatnonzero(anywhere[stream.key] & (stream.kinds == 0)))
    places = np.searchsorted(wanted, _pairs(it)).clip(max=len(wanted) - 1)
    # Mr Bill's bill stays a bill, and May's "May I" stays a question.
    word = it.has(cues.BEFORE_THING, -1) & ~it.has(NAME | UNKNOWN | TITLE)
    plain = it.has(WORD) & ~it.has(_NAMELIKE) & (kinds[places] == Kind.NAME)
    same = (wanted[places] == _pairs(it)) & np.where(it.has(COMMON) | plain, it.capital, ~word)
    stream.kinds[it.rows[same]] = kinds[places[same]]


def conversations_with(words: Tokens) -> dict[str, int]:
    """How many conversations hold each of these words."""
    keys = words.stream.keys
    counts = np.bincount(np.unique(_pairs(words)) % len(keys), minlength=len(keys))
    return {key: count for key, count in zip(keys, counts.tolist(), strict=True) if count}


def _pairs(it: Tokens) -> Ints:
    """One number for each word in each conversation."""
    stream = it.stream
    return stream.turns.conversation[it.turn] * len(stream.keys) + stream.key[it.rows]
