"""Email addresses and handles: typed, spoken, spelled out or split over turns."""

import numpy as np

from callsift.core.arrays import spans
from callsift.privacy import cues
from callsift.privacy.marks import (
    COMMON,
    GLUED,
    JOINER,
    LETTER,
    MAIL,
    MIXED,
    NAME,
    NUMERAL,
    STOP,
    TITLE,
    TURN_END,
    UNKNOWN,
    WORD,
    WORDLIKE,
    Kind,
)
from callsift.privacy.stream import Stream, Tokens

_PROVIDERS = "gmail yahoo hotmail outlook icloud aol protonmail"
_ENDINGS = "com net org edu gov info biz co uk ca au de fr es it nl pl br mx tr in ng io eu ie nz"
_SIGNS = ("dot", "underscore", "dash", "hyphen", "_", "-", ".")
_LONGEST = 80  # tokens on each side of the "at", when spelled out


def mask_emails(stream: Stream) -> None:
    typed = stream.where(MAIL)
    keys = list(stream.keys)
    for row in typed.rows.tolist():
        key = keys[stream.key[row]]
        stream.kinds[row] = Kind.USERNAME if key[0] == "@" and "." not in key[-5:] else Kind.EMAIL
        if key[0] == "@" and stream.kinds[row] == Kind.EMAIL:
            stream.kinds[_start(stream, keys, row) : row] = Kind.EMAIL
    ats = stream.where(cues.AT)
    ats = ats[~ats.has(NUMERAL | cues.LINK, 1) | ats.near(cues.EMAIL)]
    for row in _with_domain_signs(ats).rows.tolist():
        if stop := _domain_stop(stream, keys, row):
            stream.kinds[_start(stream, keys, row) : stop] = Kind.EMAIL


def _with_domain_signs(ats: Tokens) -> Tokens:
    """Spares `_domain_stop` the many with no dot, provider or spelling in the rest of the turn."""
    stream, turns = ats.stream, ats.turn
    sizes = np.minimum(stream.turn_starts[turns] + stream.sizes[turns] - ats.rows, _LONGEST)
    it = Tokens(stream, spans(ats.rows + 1, sizes))
    last = it.moved(len(stream.key) - 1 > it.rows)
    sign = it.is_one_of(f"dot {_PROVIDERS}") | (it.has(TURN_END) & it.has(JOINER))
    sign |= it.has(LETTER) & ~it.is_one_of("a i")
    sign |= it.is_one_of(".") & (
        last.has(GLUED | JOINER) | ~it.has(GLUED) | ~last.has(TITLE | STOP)
    )
    return ats[np.bincount(np.repeat(np.arange(len(ats)), sizes), sign, len(ats)) > 0]


def _domain_stop(stream: Stream, keys: list[str], at: int) -> int | None:
    """Where the domain after this "at" ends, if there is one."""
    stop, label, words, dotted = None, "", 0, False
    for row in range(at + 1, at + _LONGEST):
        key, traits = keys[stream.key[row]], int(stream.traits[row])
        if key in ("dot", "."):
            dotted, label, words = row > at + 1, "", 0
        elif traits & (WORD | MIXED | NUMERAL):
            label = label + key if traits & LETTER else key
            words += not (traits & (LETTER | NUMERAL) or key in _SIGNS)
            full_stop = keys[stream.key[row - 1]] == "." and stream.traits[row - 1] & GLUED
            if (
                key == "www"
                or words > 3
                or (stop and words > 1)
                or (full_stop and (traits & TITLE or not traits & GLUED))
            ):
                break
            if label in (_ENDINGS if dotted else _PROVIDERS).split() and (dotted or row < at + 3):
                stop = row + 1
        elif key not in "()[]-" or (traits & STOP and not traits & JOINER):
            break
    return stop


def _start(stream: Stream, keys: list[str], at: int) -> int:
    """Where the part before the "at" begins."""
    start, wanted = at, True
    for row in range(at - 1, max(at - _LONGEST, -1), -1):
        key, traits = keys[stream.key[row]], int(stream.traits[row])
        if (key and key in "()[]") or (wanted and traits & TURN_END and traits & JOINER):
            continue
        if key in _SIGNS:
            if key == "." and traits & GLUED and not stream.traits[row + 1] & GLUED:
                break
            wanted = True
        elif traits & (LETTER | NUMERAL):
            start = row
            wanted = bool(traits & NUMERAL)
        elif traits & (WORD | MIXED) and (
            wanted or (traits & (NAME | WORDLIKE | UNKNOWN) and not traits & COMMON)
        ):
            start, wanted = row, False
        else:
            break
    return start
