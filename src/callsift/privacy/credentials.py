"""User names, passwords and security answers that are made of letters alone."""

import numpy as np

from callsift.core.arrays import spans
from callsift.privacy import cues, marks
from callsift.privacy.lexicon import ABOUT_PASSWORDS
from callsift.privacy.marks import COMMON, GLUED, LEARNED, MIXED, NAME, NUMERAL, STOP, WORD, Kind
from callsift.privacy.stream import Runs, Stream, Tokens

_SECRETS = cues.PASSWORD | cues.SECURITY
_CUES = cues.USERNAME | _SECRETS
_PART = WORD | MIXED | NUMERAL
_FAVOURITES = "welcome summer winter money love secret"  # everyday words, but usual passwords
_QUOTES = "\" ' “"
_SHORT_ANSWER, _MOST_PARTS = 8, 16  # tokens


def mask_credentials(stream: Stream) -> None:
    chosen = ((stream.said | stream.asked) & _CUES) != 0
    if not chosen.any():
        return
    turns = Tokens(stream, spans(stream.turn_starts[chosen], stream.sizes[chosen]))
    it = turns[turns.has(WORD) & ~turns.has(_CUES | NUMERAL) & (turns.kind() == 0)]
    _mask_secrets(it[it.near(_SECRETS)])
    _mask_user_names(it[it.near(cues.USERNAME) & ~it.has(COMMON) & (it.kind() == 0)])


def _mask_secrets(it: Tokens) -> None:
    """Any noun can be a password, so this goes by its place in the sentence."""
    quoted = it.is_one_of(_QUOTES, -1) & it.has(GLUED) & it.labelled(_SECRETS)
    noun = ~it.has(COMMON | marks.INFLECTED | cues.LINK) & ~it.is_one_of(" ".join(ABOUT_PASSWORDS))
    noun &= ~(it.has(marks.FOREIGN) & it.has(LEARNED))
    noun |= quoted | (
        it.is_one_of(_FAVOURITES) & (~it.has(COMMON, -1) | it.has(cues.LINK | _SECRETS, -1))
    )
    it = it[noun]
    if not len(it):
        return
    # A passphrase is a run of them.
    runs = Runs(it, it[np.zeros(0, np.int64)], gap=0)
    first, last = runs.first, runs.last
    linked, size = first.has(cues.LINK, -1), first.stream.sizes[first.turn]
    rare = ~first.has(LEARNED) & first.english
    closes = ~last.has(WORD, 1) | last.has(COMMON, 1) | (rare & first.has(marks.UNKNOWN | NAME))
    opens = linked | first.has(STOP | marks.JOINER, -1) | first.is_one_of("typed tried used", -1)
    answer = opens & closes & (size <= _SHORT_ANSWER) & (rare | linked | (size == runs.size))
    answer &= ~first.asked(cues.NAME | cues.USERNAME) | first.asked(cues.SECURITY)
    named = first.has(NAME | marks.PLACE | marks.STRANGE)
    runs.mask(
        (first.labelled(_SECRETS) & closes & (linked | rare), Kind.SECRET),
        (last.is_one_of("is was as", 1) & last.has(cues.PASSWORD, 3), Kind.SECRET),
        ((answer & first.asked(_SECRETS)) | (named & first.asked(cues.SECURITY)), Kind.SECRET),
    )


def _mask_user_names(it: Tokens) -> None:
    odd = it.has(marks.STRANGE | marks.UNKNOWN) & ~it.has(LEARNED) & it.english
    closes = it.has(COMMON, 1) | ~it.has(WORD, 1)
    noun = ~it.has(marks.INFLECTED | LEARNED)
    stated = odd | it.has(NAME) | (noun & closes & it.has(cues.LINK, -1))
    subject = odd & it.has(cues.LINK, 1) & it.has(cues.USERNAME, 3)
    answer = (noun | odd) & it.has(STOP | cues.LINK | marks.JOINER, -1) & it.has(STOP, 1)
    answer &= (it.stream.sizes[it.turn] <= _SHORT_ANSWER) & (np.bincount(it.turn)[it.turn] == 1)
    lone = ~it.has(marks.TITLE) & ~it.has(NAME | marks.WORDLIKE, -1) & ~it.has(NAME, 1)
    it.mask(
        (stated & it.labelled(cues.USERNAME) | subject, Kind.USERNAME),
        (it.asked(cues.NAME) & (it.has(NAME) | ~lone), 0),
        ((answer & it.asked(cues.USERNAME)) | (odd & lone & it.has(marks.STRANGE)), Kind.USERNAME),
    )


def mask_joined(stream: Stream) -> None:
    """Masks what is joined to a code with no space: t.okafor, hunter&2, 3775-EU-949."""
    found = Tokens(stream, np.flatnonzero(stream.kinds >= Kind.NUMBER))
    for step in (-1, 1):
        edge = found
        for _ in range(_MOST_PARTS):
            if not len(edge):
                break
            touches = edge.has(GLUED, max(step, 0)) & (edge.kind(step) == 0)
            beyond = edge.has(GLUED, step + max(step, 0)) & edge.has(_PART, 2 * step)
            free = edge.kind() != Kind.NUMBER
            beyond &= ~edge.has(_CUES, 2 * step) & (free | ~edge.has(COMMON, 2 * step))
            goes_on = edge.has(_PART, step) | (free & edge.is_one_of("@ # $ % ^ & * +", step))
            goes_on |= edge.is_one_of(". - !", step) & beyond
            edge = edge[touches & goes_on]
            stream.kinds[edge.rows + step] = edge.kind()
            edge = edge.moved(step)
