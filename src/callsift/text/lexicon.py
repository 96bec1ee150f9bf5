"""English words that never say what a customer came for."""

import polars as pl

from callsift.text.tokens import HOUR_OR_ORDINAL

_GRAMMAR = """
a about above after again against ago all almost along already also although always am an and
another any anybody anymore anyone anything anyway anywhere are aren't around as at be because been
before being below between both but by can can't cannot cant could couldn't did didn't didnt do
does doesn't doesnt doing don't done dont during each either else enough even ever every everything
few for from further had hadn't has hasn't have haven't having he he's her here here's hers him his
how however i i'd i'll i'm i've if im in instead into is isn't it it'll it's its itself ive just
let let's lets many may me might mine more most much must my myself neither never no none nor not
nothing now of off on once one ones only onto or other others our ours out over own per quite
rather really same shall she she's should shouldn't since so some somebody someone something
somewhere still such than that that'll that's thats the their them then there there's these they
they'll they're they've this those though through till to too u under until up upon ur us very via
was wasn't we we'd we'll we're we've were weren't what what's whats when where where's whether
which while who who's whose why will with within without won't wont would wouldn't yet you you'd
you'll you're you've your yours yourself
"""
_COURTESY = """
absolutely actually afternoon ah alright amazing apologies apologize apologise appreciate
appreciated assist assistance awesome brilliant bye certainly cheers cool course right dear
definitely er erm evening excellent fantastic fine glad good goodbye great happy hello help helped
helpful helping hey hi hiya hm hmm kindly lol lovely madam ma'am maybe mhm moment morning nah nice
nope oh ok okay perfect perhaps please pleasure pls plz possible possibly regards sir sorry sounds
sure thank thanks thankyou thx uh um welcome well wonderful wow yeah yep yes yup
"""
_ASKING = """
able ask asked asking get gets getting give goes going gonna got hope hoping interested interesting
kind know like look looked looking looks make need needed needing needs prefer preferably said say
saying says see seem seems tell thing things think thought told tried try trying wanna want wanted
wanting wants wish wonder wondered wondering bit called compared curious how's lot lots stuff way
worth
"""
_DETAILS = """
monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight next day days week
weeks year years yesterday january february march april june july august september october november
december pm o'clock zero three four five six seven eight nine ten eleven twelve twenty thirty forty
fifty hundred thousand first second third north south east west centre center
"""

_IDENTITY = """
account address birth code com date digits dob email full id identity last mail name number phone
pin postcode security surname verification verify zip
"""

IDENTITY = _IDENTITY.split()
_FILLERS = f"{_GRAMMAR} {_COURTESY} {_ASKING} {_DETAILS}".split()
_WORD = pl.col("word")
_CONTENT = (
    _WORD.str.contains(r"^(?:\p{L}[\p{L}\p{M}']+|[\p{L}--\p{ASCII}]|\d\p{L}+)$")
    & ~_WORD.str.contains(f"^{HOUR_OR_ORDINAL}$")
    & ~_WORD.is_in(_FILLERS)
)
_SUBJECT = _CONTENT & ~_WORD.is_in(IDENTITY)


def is_content(words: pl.Series) -> pl.Series:
    """Whether each lower-case token can carry a subject: no filler, number, mark or placeholder."""
    return words.to_frame("word").select_seq(_CONTENT.alias(words.name)).to_series()


def is_subject(words: pl.Series) -> pl.Series:
    """Content that is no part of an identity check."""
    return words.to_frame("word").select_seq(_SUBJECT.alias(words.name)).to_series()
