"""The phrases after which a name, a user name or a secret word is to be expected."""

import polars as pl

from callsift.privacy import requests
from callsift.privacy.marks import EDGE, PLACEHOLDER, TEXT
from callsift.privacy.requests import asked

# Each mark stands just before the word that its cue points at.
STATED, GREETED, INTRODUCED, ANSWER, USERNAME, SECRET = (
    "\x01",
    "\x02",
    "\x03",
    "\x04",
    "\x05",
    "\x06",
)

_IS = r"(?:(?: on file| now)? (?:is|was|would be|should be|will be|ist|es|est)[ :]+|['’]s +| ?[:=-] *)[\"'“]?"
_CUES = {
    SECRET: rf"(?:{requests.PASSWORD}|{requests.SECURITY}|(?:my|the) answer|pet(?: name)?){_IS}"
    r"|maiden name +|(?:pet|dog|cat) (?:was|is) (?:named|called) +",
    USERNAME: rf"(?:{requests.USERNAME}|login|handle){_IS}",
    STATED: r"(?:(?:my|his|her|first|last|full|middle|family|customer|mein|['’]s) |^|[.,!\n] *)"
    rf"(?:sur)?name(?:{_IS}|s +)|my (?:sur)?name +|(?:mrs?|ms|mx|dr|prof)(?:\. *| +)"
    r"|(?:under the name(?: of)?|me llamo|mi nombre es|ich hei(?:ß|ss)e|je m['’]appelle|mon nom est"
    r"|mi chiamo|meu nome é|me chamo|mijn naam is|ik heet) +",
    GREETED: r"(?:hi|hello|hey|dear|thanks|thank you|thx|(?:so|very) much|welcome|bye|goodbye|sorry"
    r"|good (?:morning|afternoon|evening)|regards|sincerely|cheers|hola|hallo|bonjour|ciao|gracias"
    r"|danke|merci)(?:,\s*| +)",
    INTRODUCED: r"(?:i am|i['’]?m|this is|call me|(?:speak|spoke|talk|chatt?)(?:ing|ed)? (?:to|with)"
    r"|my (?:wife|husband|partner|son|daughter|mother|mom|father|dad|sister|brother|friend)(?: is|,)?"
    r"|name (?:to|from)|miss|doctor|herr|frau|señora?|monsieur|madame|soy|je suis|ich bin) +",
}
CUE = f"{EDGE}(?:{'|'.join(_CUES.values())})"
# Two capitalised words that are a whole turn, or a signature's line.
BARE_NAME = r"(?m)^[ -]*\p{Lu}\p{Ll}+ \p{Lu}[\p{L}'’-]+[. ]*$"

_ANSWER_START = rf"(?:^|[,.:;!\n]|{PLACEHOLDER}|{EDGE}(?i:is|was|it['’]?s|and|am|under|sure|yes|yeah|ok|okay|um|uh) )\s*"
WANTS_WORDS = asked("name") | asked("security") | asked("username") | asked("password")


def marked(turns: pl.DataFrame) -> pl.Series:
    """The text with a mark after each cue."""
    text = TEXT
    for mark, cue in _CUES.items():
        text = text.str.replace_all(f"(?i){EDGE}(?:{cue})", "${0}" + mark)
    text = (
        pl.when(WANTS_WORDS)
        .then(text.str.replace_all(_ANSWER_START, "${0}" + ANSWER))
        .otherwise(text)
    )
    bare = TEXT.str.contains(BARE_NAME)
    text = pl.when(bare).then(text.str.replace_all(r"(?m)^", INTRODUCED)).otherwise(text)
    return turns.select(text).to_series()
