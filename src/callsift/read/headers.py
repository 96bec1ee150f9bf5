"""Which column means what."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from callsift.core.errors import CallsiftError

# Each list runs from the surest name to the least sure.
_NAMES = {
    "id": """conversationid ticketid transcriptid callid chatid interactionid dialogueid dialogid
        convid threadid caseid sessionid contactid conversationnumber ticketnumber casenumber id
        conversation""",
    "order": """turnnumber turnindex turnno turn turnid seq sequence sequencenumber utteranceid
        index""",
    "tiebreak": "messageid commentid id",
    "speaker": """speakerrole authorrole authortype senderrole sendertype actortype participantrole
        role speaker interlocutor sender participant party author from direction inbound""",
    "text": """text utterancetext messagetext messagebody utterance body message content msg
        sentence comment transcript dialogue""",
    "time": """timestamp sentat entrytime start startms startseconds offset offsetms time starttime
        createdat created datetime""",
    "end": "end endms endseconds endtime",
    "date": """date conversationdate calldate chatdate startdate startedat starttime createddate
        createdat created""",
    "duration": "handle handletime handlingtime aht duration callduration chatduration calllength"
    " talktime",
    "label": "labels label intent reason category class topic",
}
_UNITS = {
    "milliseconds": "milliseconds|millis|ms",
    "seconds": "seconds|secs|sec|s",
    "minutes": "minutes|mins|min",
    "hours": "hours|hrs",
}
_UNIT_SUFFIX = "|".join(_UNITS.values())


def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", name).casefold())


def names_for(*meanings: str) -> list[str]:
    return [name for meaning in meanings for name in _NAMES[meaning].split()]


def guess(columns: Iterable[str], meaning: str) -> str | None:
    """The column whose name is surest to have that meaning."""
    suffix = f"(?:(?:in)?(?:{_UNIT_SUFFIX}))?" if meaning == "duration" else "(?:utc)?"
    keys = {column: key(column) for column in columns}
    for name in names_for(meaning):
        for column, spelling in keys.items():
            if re.fullmatch(name + suffix, spelling):
                return column
    return None


def find(source: str, columns: list[str], meaning: str, chosen: str | None) -> str | None:
    """The column that the user chose, or else a guess."""
    if chosen is None:
        return guess(columns, meaning)
    matches = [column for column in columns if key(column) == key(chosen)]
    if not matches:
        raise CallsiftError(
            f"{source} has no column {chosen!r} ({found(columns)}). Check --{meaning}-column."
        )
    return chosen if chosen in matches else matches[0]


def unit_of(name: str) -> str | None:
    """The unit of time that ends a name such as `start_ms`, `startMs` or `Duration (min)`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    for unit, spellings in _UNITS.items():
        if re.search(rf"[\W_](?:{spellings})\W*$", words):
            return unit
    return None


def found(columns: list[str]) -> str:
    """Lists the names, unless they may be a customer's words in a table that has no header."""
    known = set(names_for(*_NAMES))
    if any(key(name) in known for name in columns) and not any(map(str.isdigit, columns)):
        shown = [name for name in columns if len(name) <= 40]
    elif all(re.fullmatch(r"[^\W\d][\w-]{0,29}( [\w-]{1,15})?", name) for name in columns):
        shown = columns
    else:
        return "its first row does not look like a header; add one if it is missing"
    return "found: " + (", ".join(shown[:30]) or "none") + (", ..." if shown[30:] else "")
