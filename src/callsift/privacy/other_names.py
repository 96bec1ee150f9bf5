"""People's names outside English, in scripts with spaces.

No dictionary tells a rare word from a name here, and German gives every noun a capital, so a word
needs a cue or a place in a list of names.
"""

import numpy as np

from callsift.core.arrays import Flags
from callsift.privacy import cues, marks
from callsift.privacy.marks import (
    CASELESS,
    COMMON,
    FOREIGN,
    GIVEN,
    LEARNED,
    NAME,
    STOP,
    TITLE,
    WORD,
    WORDLIKE,
    Kind,
)
from callsift.privacy.names import NEVER, mask_whole
from callsift.privacy.stream import Stream, Tokens

_NEVER = NEVER | cues.STATING | cues.TITLE_AFTER | cues.PHONE | cues.EMAIL | cues.ADDRESS
_NEVER |= marks.LETTER | cues.BEFORE_PERSON
_GERMAN = "ich und ist nicht sie ein eine einen mein meine bitte ihr ihre zu für mit auf zum zur"
_ADJECTIVE = ("e", "er", "es", "en")
_SHORT_REPLY = 5  # tokens


def mask_announced(stream: Stream) -> None:
    it = _words(stream)
    if not len(it):
        return
    free, listed, capital = _is_free(it), _is_listed(it), it.has(TITLE) & _is_free(it)
    paired = _is_free(it.moved(1)) & ((capital & it.has(TITLE, 1)) | (listed & it.has(NAME, 1)))
    closes = ~it.has(WORD, 1) | (_is_free(it.moved(1)) & ~it.has(WORD, 2))
    shaped = _is_shaped(it)

    titled = it.has(cues.HONORIFIC, -1) | (it.has(cues.PARTICLE, -1) & it.has(cues.HONORIFIC, -2))
    direct = it.has(cues.STATING | cues.HONORIFIC, -1) & it.has(TITLE) & ~it.is_one_of(_GERMAN)
    stated = direct | ((it.labelled(cues.STATING) | titled) & ((shaped & free) | listed))
    stated |= it.has(cues.TITLE_AFTER, 1) & (listed | (free & it.has(TITLE | CASELESS)))
    stated |= it.labelled(cues.NAME) & it.is_one_of(":", -1) & (listed | (shaped & free))
    opens = it.has(STOP | marks.JOINER | cues.LINK | cues.INTRODUCTION, -1)
    opens |= it.is_one_of("mit avec con com met עם مع با", -1) & it.has(STOP, -2)  # "Con Ana."
    short = stream.sizes[it.turn] <= _SHORT_REPLY
    bare = opens & shaped & free & (short | (closes & it.has(STOP, -1)))
    answer = it.asked(cues.NAME) & (paired | bare | (listed & (opens | short | it.has(GIVEN))))
    mask_whole(it[stated | (answer & ~it.has(cues.BEFORE_THING, -1))], _follows_cue)

    particled = it.moved(-1)[titled & (it.kind() == Kind.NAME) & it.has(cues.PARTICLE, -1)]
    stream.kinds[particled.rows] = Kind.NAME

    def after(cue: int) -> Flags:
        return it.has(cue, -1) | (it.is_one_of(",", -1) & it.has(cue, -2))

    given = listed & it.has(GIVEN) & shaped & ~it.has(LEARNED)
    telling = capital & (paired | ~_is_german(it))
    greeted = after(cues.GREETING) & (
        (given & (free | closes)) | (closes & (listed & shaped & free | capital))
    )
    mentioned = after(cues.BEFORE_PERSON) & (given | capital | (listed & (free | it.capital)))
    mentioned |= it.has(cues.INTRODUCTION, -1) & ((given & (free | it.capital)) | telling)
    mask_whole(it[greeted | mentioned], _follows_name)


def mask_unannounced(stream: Stream) -> None:
    """A listed first name with a capital in mid-sentence, or with a surname after it."""
    it = _words(stream)
    if not len(it):
        return
    it = it[_is_free(it) & ~it.has(cues.BEFORE_THING, -1) & ~it.has(marks.NUMERAL, -1)]
    after = it.moved(1)
    surnamed = _is_free(after) & (after.has(NAME) | (it.has(TITLE) & after.has(TITLE)))
    brand = after.has(LEARNED) & after.has(TITLE) & ~after.has(COMMON)  # Michael Kors
    alone = it.capital & ~brand & ~it.has(marks.PLACE) & (it.size > 3)
    given = it.has(GIVEN) & ((surnamed & _is_shaped(it)) | alone)
    # Two words that stand by themselves, but not "Beschädigte Ware".
    bare = it.has(STOP | marks.JOINER, -1) & surnamed & ~it.has(WORD, 2)
    pairs = it[bare & it.has(TITLE | CASELESS)]
    plain = np.array([not stream.text.endswith(_ADJECTIVE, 0, at) for at in pairs.stop], bool)
    plain &= pairs.has(TITLE) & ~stream.turns.alone[pairs.turn]
    mask_whole(pairs[plain | pairs.has(NAME) | pairs.has(NAME, 1)], _follows_name)
    mask_whole(it[given], _follows_name)


def _words(stream: Stream) -> Tokens:
    it = stream.unmasked(FOREIGN)
    return it[it.has(WORD) & ~it.has(_NEVER) & (~it.has(COMMON) | it.has(WORDLIKE | TITLE))]


def _is_free(it: Tokens) -> Flags:
    """A word that nothing else explains."""
    return it.has(WORD) & ~it.has(COMMON | LEARNED | _NEVER) & (it.kind() <= Kind.NAME)


def _is_listed(it: Tokens) -> Flags:
    listed = (it.has(NAME) & ~it.has(LEARNED)) | (it.has(WORDLIKE) & it.has(TITLE | CASELESS))
    return listed & ~it.has(_NEVER) & (it.kind() <= Kind.NAME)


def _is_shaped(it: Tokens) -> Flags:
    """Has a capital, unless the script or the writer uses none."""
    capitals = it.stream.where(TITLE)
    cased = np.isin(it.turn, capitals.turn[capitals.capital])
    return it.has(TITLE | marks.UPPER | CASELESS) | ~cased


def _is_german(it: Tokens) -> Flags:
    common, conversations = it.stream.where(FOREIGN), it.stream.turns.conversation
    return np.isin(conversations[it.turn], conversations[common.turn[common.is_one_of(_GERMAN)]])


def _follows_name(it: Tokens, name: Tokens, surname: bool) -> Flags:
    onward = it.rows > name.rows
    listed = _is_listed(it) & (it.has(TITLE) | ~name.has(TITLE)) & (it.capital | ~it.has(COMMON))
    closing = surname & it.has(CASELESS) & ~it.has(WORD, 1)
    return listed | (_is_free(it) & (closing | (it.has(TITLE) & (onward | it.capital))))


def _follows_cue(it: Tokens, name: Tokens, surname: bool) -> Flags:
    """Where no capital shows the end of a name, it takes one more word, if that opens no clause."""
    joined = np.array([it.stream.text[at] in "وו" for at in it.start.tolist()], bool)
    onward = it.rows > name.rows
    closing = ~it.has(WORD, 1) | it.has(cues.LINK | cues.TITLE_AFTER, 1)
    near = surname | (onward & (closing | it.has(cues.PARTICLE, -1)))
    near |= ~onward & name.has(cues.TITLE_AFTER, 1)
    more = _is_free(it) & ~name.has(TITLE) & ~joined & near
    last = surname & it.capital & (it.kind() == 0) & ~it.is_one_of(_GERMAN) & ~it.has(_NEVER)
    last &= ~it.has(WORD, 1) | it.has(COMMON, 1)
    follows: Flags = _follows_name(it, name, surname) | more | last
    return follows
