"""The phrases after which a name, a user name or a secret word is to be expected."""

# ruff: noqa: RUF001 (people type curly apostrophes)

import polars as pl

from callsift.privacy import requests
from callsift.privacy.marks import EDGE, PLACEHOLDER, TEXT, edit
from callsift.privacy.requests import asked

# Each mark stands just before the word that its cue points at.
STATED, GREETED, INTRODUCED, BARE, ANSWER, USERNAME, SECRET = map(chr, range(1, 8))

_IS = (
    r"(?:(?: on file| now| i gave)? (?:is|was|(?:would|should|will) be|ist|es|est)[ :]+"
    r"""|['’]s +| ?[:=-] *)["'“]?"""
)
_FIRM_CUES = {
    SECRET: rf"(?:{requests.PASSWORD}|{requests.SECURITY}|(?:my|the) answer|pet(?: name)?|maiden)"
    rf"{_IS}|maiden name +|(?:pet|dog|cat)(?: was| is)? (?:named|called) +|named (?:him|her) +",
    USERNAME: rf"(?:{requests.USERNAME}|login){_IS}",
    STATED: rf"(?:(?:my|his|her|first|last|full|middle|family|customer|mein) |['’]s |^)(?:sur)?name"
    rf"(?:{_IS}|s +)|(?:sur)?name(?: is| ?:) +|(?:my|first|last) (?:sur)?name +"
    r"|(?:mrs?|ms|mx|dr|prof)(?:\. *| +)|(?:under the name(?: of)?|me llamo|mi nombre es"
    r"|ich hei(?:ß|ss)e|je m['’]appelle|mon nom est|mi chiamo|meu nome é|me chamo|mijn naam is"
    r"|ik heet) +",
}
_LOOSE_CUES = {
    GREETED: r"(?:hi|hello|hey|dear|thanks|thank you|thx|(?:so|very) much|welcome|bye|goodbye|sorry"
    r"|good (?:morning|afternoon|evening)|regards|sincerely|cheers|hola|hallo|bonjour|ciao|gracias"
    r"|danke|merci)(?:,\s*| +)",
    INTRODUCED: r"(?:i am|i['’]?m|this is|call me|(?:speak|spoke|talk|chatt?)(?:ing|ed)? "
    r"(?:to|with)|my (?:wife|husband|partner|son|daughter|mother|mom|father|dad|sister|brother"
    r"|friend)(?: is|,)?|name (?:to|from)|miss|sir|doctor|herr|frau|señora?|monsieur|madame|soy"
    r"|je suis|ich bin) +",
}
FIRM_CUE = f"{EDGE}(?:{'|'.join(_FIRM_CUES.values())})"
LOOSE_CUE = f"{EDGE}(?:{'|'.join(_LOOSE_CUES.values())})"
# Two capitalised words that are a whole turn or a signature's line, or are said to be a name.
BARE_NAME = (
    r"(?m)^[ -]*\p{Lu}\p{Ll}+ \p{Lu}[\p{L}'’-]+[. ]*$"
    r"|[A-Z][a-z]+ [A-Z][a-z]+ (?:is (?:my|the) (?:full )?name|here|speaking)"
)

_ANSWER_START = (
    rf"(?:{EDGE}(?i:is|was|(?:it|that)['’]?s|and|am|be|under|sure|yes|yeah|ok|okay|um|uh) "
    rf"|[,.:;!\n]|{PLACEHOLDER}|^)\s*"
)
WANTS_WORDS = asked("name") | asked("security") | asked("username") | asked("password")


def marked(turns: pl.DataFrame) -> pl.Series:
    """The text with a mark after each cue."""
    text = TEXT.str.replace_all(BARE_NAME, BARE + "${0}")
    for mark, cue in (_FIRM_CUES | _LOOSE_CUES).items():
        text = text.str.replace_all(f"(?i){EDGE}(?:{cue})", "${0}" + mark)
    turns = turns.with_columns(text)
    return edit(
        turns,
        WANTS_WORDS,
        lambda answers: answers["text"].str.replace_all(_ANSWER_START, "${0}" + ANSWER),
    )["text"]
