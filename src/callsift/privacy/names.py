"""People's names, found from the words around them and from how rare they are."""

from collections.abc import Callable

import numpy as np

from callsift.core.arrays import Flags, spans
from callsift.privacy import cues, marks
from callsift.privacy.marks import (
    COMMON,
    GLUED,
    LEARNED,
    NAME,
    OBSCURE,
    PLACE,
    STOP,
    STRANGE,
    TITLE,
    UNKNOWN,
    UNUSUAL,
    WORD,
    WORDLIKE,
    Kind,
)
from callsift.privacy.stream import Stream, Tokens

_POSSIBLE = NAME | WORDLIKE | UNUSUAL | UNKNOWN | STRANGE
_LABELS = cues.NAME | cues.NUMBER | cues.USERNAME | cues.PASSWORD | cues.POSTCODE | cues.PIN
NEVER = _LABELS | cues.HONORIFIC | cues.GREETING | cues.THING | cues.AFTER_THING
_NO_GIVEN_NAME = cues.BEFORE_PERSON | cues.BEFORE_THING | cues.UNIT
_LONGEST_NAME, _MOST_LINKS = 5, 4
_SHORT_REPLY = 6  # tokens


def mask_announced(stream: Stream) -> None:
    """Names that a label, a request, a greeting or a word for a person points at."""
    it = stream.where(WORD)
    it = it[
        (~it.has(COMMON) | it.has(WORDLIKE)) & ~it.has(NEVER | marks.FOREIGN) & (it.kind() == 0)
    ]
    it = it[it.has(_POSSIBLE | TITLE) | it.near(cues.NAME | cues.HONORIFIC)]
    mask_whole(
        it[_is_stated(it) | _is_answer(it) | _is_addressed(it) | _is_mentioned(it)], _belongs
    )


def mask_unannounced(stream: Stream) -> None:
    """Listed names and, in a conversation in English, words that nothing else explains."""
    it = stream.unmasked(NAME | WORDLIKE | STRANGE | UNUSUAL)
    it = it[~it.has(LEARNED | NEVER | cues.STREET | marks.FOREIGN) & (~it.has(COMMON) | it.capital)]
    listed, english, after = it.has(NAME), it.english, it.moved(1)
    talk = english & ~stream.turns.alone[it.turn]
    surnamed = after.has(NAME | STRANGE | OBSCURE) & ~after.has(LEARNED | GLUED)
    surnamed |= after.has(WORDLIKE) & ~after.has(COMMON | LEARNED) & it.has(WORDLIKE)
    thing = it.has(cues.AFTER_THING | cues.STREET, 1) | _owns_a_place(it)
    thing |= (it.has(cues.WAY) | it.is_one_of("'s", -1)) & it.has(WORDLIKE) & ~it.has(STRANGE)
    thing |= after.has(LEARNED) & after.has(NAME | UNKNOWN | STRANGE | UNUSUAL)  # Tommy Hilfiger
    thing |= it.has(PLACE) & (it.is_one_of("to from for of", -1) | it.near(cues.THING)) & ~surnamed
    placed = it.has(cues.BEFORE_THING, -1) | (
        it.is_one_of(". /", -1) & it.has(GLUED) & ~it.has(TITLE)
    )
    sited = placed & (
        ~talk | it.has(PLACE) | it.is_one_of("the in st saint san santa fort kings", -1)
    )
    foreign = np.maximum(stream.count(COMMON), 3) < stream.count(UNKNOWN)
    replied = it.asked(cues.THING) & (stream.sizes[it.turn] <= _SHORT_REPLY)
    unexplained = talk & ~(placed | foreign[it.turn] | replied | it.has(PLACE))
    compound = it.has(WORD, -1) & ~it.has(COMMON | _POSSIBLE | marks.INFLECTED, -1)  # steel hull
    unexplained &= ~it.has(marks.UPPER) & ~(compound & ~it.has(UNKNOWN | TITLE))
    governed = it.is_one_of("with for by from you", -1) & it.has(STOP | COMMON, 1)
    wordlike = it.has(WORDLIKE) & ~it.has(COMMON | PLACE)
    found = (
        (listed & (english | (it.has(TITLE) & ~it.has(UNKNOWN))) & (~sited | surnamed))
        | (listed & surnamed & it.has(TITLE) & after.has(TITLE))
        | (wordlike & english & ~placed & (surnamed | (it.capital & talk)))
        | (unexplained & (it.has(STRANGE) | (it.has(UNUSUAL) & it.capital)))
        | (unexplained & wordlike & it.is_one_of("you", -1) & it.has(STOP, 1))
        | (unexplained & it.has(OBSCURE) & (governed | surnamed))
        | (unexplained & it.has(UNKNOWN) & (surnamed | it.capital))
    )
    mask_whole(it[found & ~thing], _belongs)


def _is_stated(it: Tokens) -> Flags:
    """My name is Hope. Mr Long."""
    titled = it.has(cues.HONORIFIC, -1)
    # 20 ms latency and MS Word are no people.
    titled &= ~(it.is_one_of("ms", -1) & (it.has(marks.UPPER, -1) | it.has(marks.NUMERAL, -2)))
    paired, closes = _is_paired(it), ~it.has(WORD, 1)
    titled |= it.is_one_of("miss", -1) & it.has(WORDLIKE) & closes
    stated = titled | (it.labelled(cues.NAME) & ~it.is_one_of("of as", -1))
    wordlike = it.has(WORDLIKE) & (paired | closes | it.has(TITLE))
    plain = ~it.has(COMMON | marks.INFLECTED | LEARNED) & (paired | (titled & closes))
    surname = titled & it.has(_POSSIBLE | TITLE) & ~it.has(COMMON)
    return stated & (_fits(it) | wordlike | plain | surname)


def _is_answer(it: Tokens) -> Flags:
    """What follows "May I have your name?"."""
    opens = it.has(STOP | marks.JOINER | cues.LINK, -1)
    paired, closes = _is_paired(it), ~it.has(WORD, 1)
    thing = it.has(cues.AFTER_THING | cues.STREET, 1) | it.has(cues.BEFORE_THING, -1)
    thing |= it.has(LEARNED) & it.asked(cues.AFTER_THING)
    plain = ~it.has(COMMON | marks.INFLECTED | LEARNED) | it.has(WORDLIKE)
    bare = (it.stream.sizes[it.turn] <= 4) & it.has(STOP, -1) & (it.has(STOP, 1) | paired)
    listing = it.has(STOP, -1) & it.is_one_of(",", 1)
    found = _is_likely(it) | (_fits(it) & (opens | closes)) | (bare & plain)
    found |= (it.has(WORDLIKE) & opens & paired) | (listing & plain)
    return it.asked(cues.NAME) & ~thing & found


def _is_addressed(it: Tokens) -> Flags:
    """Thanks, Ngozi. One moment, Mark."""
    line = it.has(STOP, -1) & ~it.has(marks.TURN_END, -1) & ~it.is_one_of(". ! ?", -1)
    comma = it.is_one_of(", -", -1) | line
    greeted = it.has(cues.GREETING, -1) | (comma & it.has(cues.GREETING, -2))
    ends = ~it.has(WORD, 1) | _is_paired(it)
    greeted &= ~(it.has(marks.UPPER) & (it.size < 4) & ~it.has(NAME | WORDLIKE))
    greeted &= _is_likely(it) & (ends | ~it.has(COMMON) & it.has(NAME | STRANGE | WORDLIKE)) | (
        _fits(it) & ends
    )
    called = (comma & it.has(STOP, 1)) | (it.has(STOP, -1) & it.is_one_of(",", 1))
    spoken_to = it.has(TITLE) & ~it.has(COMMON) & it.is_one_of("i you your we", 2)
    spoken_to &= it.has(WORDLIKE | UNKNOWN)
    named = it.has(NAME | OBSCURE) & ~it.has(LEARNED)
    named |= (it.has(WORDLIKE) & _fits(it) & comma) | (
        spoken_to & (it.size > 2 + 3 * ~it.has(WORDLIKE))
    )
    called &= named & it.english & ~it.has(PLACE)
    return (greeted & ~it.has(cues.AFTER_THING | cues.STREET, 1)) | called


def _is_mentioned(it: Tokens) -> Flags:
    """My niece Ade. I am Ade. Ade told me."""
    person = it.has(cues.BEFORE_PERSON, -1) | (
        it.is_one_of(",", -1) & it.has(cues.BEFORE_PERSON, -2)
    )
    person &= ~(it.is_one_of("called named", -1) & it.beside(cues.THING | cues.AFTER_THING))
    introduced = it.has(cues.INTRODUCTION, -1)
    fits, ends = _fits(it) & it.english, ~it.has(WORD, 1) | _is_paired(it)
    after_cue = (
        ((person | introduced) & _is_likely(it) & (it.english | it.has(NAME) | _is_paired(it)))
        | (person & fits & (it.has(WORDLIKE | UNKNOWN | OBSCURE) | ends))
        | (introduced & fits & it.has(WORDLIKE | UNKNOWN | OBSCURE) & ends)
    )
    owns = it.is_one_of("'s", 1) & (
        it.has(NAME) | ~it.has(PLACE) & ~it.is_one_of("the my a in at", -1)
    )
    acts = it.has(cues.AFTER_PERSON, 1) & (~it.has(cues.BEFORE_THING, -1) | owns)
    acts &= fits & it.has(NAME | STRANGE | WORDLIKE | OBSCURE | UNKNOWN) & ~it.has(COMMON)
    acts &= ~_owns_a_place(it) & ~(it.is_one_of("'s", 1) & it.has(PLACE) & ~it.has(NAME))
    return (after_cue | acts) & ~it.has(LEARNED) & ~it.has(cues.AFTER_THING | cues.STREET, 1)


def _owns_a_place(it: Tokens) -> Flags:
    """King's Cross, Rosa's cafe."""
    return it.is_one_of("'s", 1) & it.has(TITLE | cues.AFTER_THING | cues.STREET, 2) & ~it.has(NAME)


def _fits(it: Tokens) -> Flags:
    """Could be a name, given a good cue."""
    rare = it.has(_POSSIBLE) & ~it.has(LEARNED | marks.INFLECTED)
    capital = it.capital & ~it.has(marks.INFLECTED)
    fits = np.where(it.has(COMMON), it.has(WORDLIKE) & capital, rare | it.has(NAME) | capital)
    return fits & ~it.has(NEVER) & (it.kind() <= Kind.NAME)


def _is_likely(it: Tokens) -> Flags:
    rare = it.has(NAME) | (it.has(STRANGE) & (it.english | it.has(TITLE)))
    return (rare & ~it.has(LEARNED)) | (_fits(it) & it.capital)


def _is_paired(it: Tokens) -> Flags:
    return _fits(it.moved(1)) & ~it.has(GLUED, 1)


def mask_whole(seeds: Tokens, belonging: Callable[[Tokens, Tokens, bool], Flags]) -> None:
    """Masks these words, and those on either side that belong to the same name."""
    kinds = seeds.stream.kinds
    kinds[seeds.rows] = Kind.NAME
    for step in (1, -1):
        edge = seeds
        for place in range(_LONGEST_NAME - 1):
            if not len(edge):
                break
            beside = edge.moved(step)
            for _ in range(_MOST_LINKS):
                if not (link := _is_link(beside)).any():
                    break
                beside = beside.moved(step * link)
            belongs = belonging(beside, edge, step > 0 and place == 0)
            hyphened = beside.is_one_of("-", -step) & _is_link(beside.moved(-step))
            possible = beside.has(_POSSIBLE) | _is_foreign_word(beside)
            belongs |= hyphened & possible & ~beside.has(COMMON)
            between = np.minimum(edge.rows, beside.rows) + 1
            kinds[spans(between, (abs(edge.rows - beside.rows) - 1) * belongs)] = Kind.NAME
            particle = edge.has(cues.PARTICLE, step) & ~edge.has(COMMON, step) & edge.english
            kinds[edge.rows[particle] + step] = Kind.NAME
            edge = beside[belongs & (beside.kind() == 0)]
            kinds[edge.rows] = Kind.NAME


def _is_foreign_word(it: Tokens) -> Flags:
    return it.has(marks.FOREIGN) & it.has(TITLE | marks.CASELESS) & ~it.has(LEARNED)


def _is_link(it: Tokens) -> Flags:
    """A hyphen, an initial or a particle: it belongs if more of a name lies beyond."""
    sign = it.is_one_of("- .") & it.has(GLUED) & it.has(GLUED, 1)
    sign &= it.is_one_of("-") | ~it.has(TITLE, 1)
    initial = it.has(marks.LETTER) & (~it.is_one_of("a i") | it.is_one_of(".", 1))
    return sign | initial | it.has(cues.PARTICLE) | (it.is_one_of(".") & it.has(marks.LETTER, -1))


def _belongs(it: Tokens, name: Tokens, surname: bool) -> Flags:
    fits: Flags = _fits(it) & ~it.has(cues.BEFORE_PERSON)
    listed, cased = it.has(NAME), name.has(TITLE)
    if surname:
        # Even an ordinary word is taken here: amber west, but not "john will call".
        ends = ~it.has(WORD, 1) | it.is_one_of("and", 1)
        fits |= it.has(WORDLIKE) & (~it.has(COMMON) | ends) & (it.kind() == 0)
        closing: Flags = (
            it.has(WORD) & (ends | it.is_one_of("i here", 1)) & it.english & (it.kind() == 0)
        )
        closing &= ~it.has(COMMON | LEARNED | marks.INFLECTED | NEVER)
        return closing | fits & (it.has(TITLE) | ~cased | listed | (it.has(STRANGE) & it.english))
    given = it.has(TITLE) | ~it.has(cues.BEFORE_THING, -1)
    fits |= it.has(WORDLIKE) & given & ~it.has(COMMON | _NO_GIVEN_NAME) & (it.kind() == 0)
    return fits & (listed | (it.english & (it.has(TITLE | STRANGE) | ~cased)))
