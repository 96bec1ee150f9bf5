"""Private notes and system events: entries that nobody said to the other side."""

import polars as pl

from callsift.core.fields import key
from callsift.read.table import Table, by_value

SKIP = "skipped as"  # a turn's field, in which a format says why it is not speech
PRIVATE, EVENT = "private notes", "system events"

_YES, _NO = "true|1|1.0|yes|y|t|wahr|vrai", "false|0|0.0|no|n|f|falsch|faux"
_NOTE = "note.*|(?:private|internal|agent).?(?:note|comment|message)|internal|private|whisper"
_EVENT = (
    r"(?:system.?)?event|system(?:.?message)?|typing|attachment|activity|participant.?changed"
    r"|routing.?result|chat\.(?:member.*|tag|comment|rating)"
)
# A column `type` that never says "message" may be naming the subject, such as a bank transfer.
_BESIDE_MESSAGES = r"(?:.*[ _.-])?(?:join(?:ed)?|leave|left|transfer(?:red)?|ended|rating|status)"
_MESSAGE = r"(?:chat\.)?(?:message|msg|text|comment)"
_KINDS = ("type", "kind", "parttype", "messagetype", "entrytype", "eventtype", "commenttype")
_PRIVATE_VALUES = (
    dict.fromkeys(("public", "ispublic", "ispublished", "publiccomment"), _NO)
    | dict.fromkeys(("private", "isprivate", "internal", "isinternal", "isnote"), _YES)
    | dict.fromkeys(
        ("privatenote", "internalnote", "isprivatenote", "isinternalnote", "iswhisper"), _YES
    )
    | dict.fromkeys((*_KINDS, "visibility"), _NOTE)
)
FLAGS = frozenset(_PRIVATE_VALUES)

PRIVATE_SPEAKER = r"(?i)\b(?:(?:private|internal|agent) (?:note|comment)|whisper)\b|\(private\)"
_WHO = (
    r"(?:(?:[Tt]he |[Aa]n |[Aa] )?(?i:agent|customer|visitor|user)|\p{Lu}[^\s:]{2,})"
    r"(?: [\p{Lu}0-9(][^\s:]*){0,3}"
)
_TALK = "(?:live )?(?:chat|conversation|call|session|room|meeting|transcript)"
_NOISE = (
    "(?:on )?hold(?: music)?|music(?: playing)?|silence|inaudible|unintelligible|crosstalk|noise"
    "|background noise|laughter|laughs|applause|beep|ringing|phone ring(?:s|ing)|pause"
    "|blank_audio|attachment|image"
)
# True of an entry whoever it is ascribed to.
ASIDE = rf"^(?:\*{{3}} ?\pL.*\*{{3}}|[\[(<] ?(?i:{_NOISE}) ?[\])>])$"
# True of an entry that no person is said to have written.
NOTICE = (
    rf"{ASIDE}|^[\[(*=\- ]*(?:"
    rf"{_WHO} (?:has )?(?:joined|left|(?:dis|re)connected)"
    rf"|{_WHO} (?:has )?(?:joined|left|entered|ended|closed|accepted|rated|(?:dis|re)?connected)"
    rf" (?:to |from )?(?:the |this )?(?i:{_TALK})\b[^?]{{0,40}}"
    rf"|{_WHO} (?:is typing|(?:has )?uploaded(?::| a file| an image).*"
    rf"|(?:has )?transferred (?:the |this )?{_TALK}.*)"
    rf"|(?i:(?:the |this |your )?{_TALK} (?:has |was |is )?(?:been |being )?"
    r"(?:started|ended|closed|transferred|rated|rating|disconnected|timed out|assigned)"
    r"(?:(?::| (?:by|to|from|at|on|as|due)\b)[^?]{0,80})?"
    rf"|(?:end|start) of (?:the )?{_TALK}|transferr(?:ed|ing)(?: you)? (?:to|from) "
    r"(?:(?-i:\p{Lu})|an? agent)[^?]{0,40}"
    r"|(?:you are|you're) (?:now |currently )?(?:(?:number|position|#) ?[0-9]+ in|chatting with"
    r"|connected (?:to|with))[^?]{1,40}|(?:your )?(?:queue position|position in (?:the )?queue).*"
    r"|(?:customer |visitor )?rating: .{1,20}|(?:file|attachment) (?:uploaded|sent)\b.*)"
    r")[\])*=\-. ]*$"
)


def flagged(table: Table) -> pl.Series:
    """Why each row is not speech, going by its other columns. Null for speech."""
    why = table.column(SKIP if SKIP in table.cells else None)
    for cells in table.cells:
        name = key(cells.name)
        if name in _PRIVATE_VALUES:
            why = why.set(_is(cells, _PRIVATE_VALUES[name]), PRIVATE)
        if name in _KINDS:
            is_message = _is(cells, _MESSAGE)
            has_messages = table.any(is_message)
            is_event = _is(cells, f"{_EVENT}|{_BESIDE_MESSAGES}" if has_messages else _EVENT)
            if name == "entrytype" and has_messages:  # Salesforce has dozens of events
                is_event = cells.is_not_null() & ~is_message
            why = why.set(is_event & why.is_null(), EVENT)
    return why


def _is(cells: pl.Series, pattern: str) -> pl.Series:
    whole = f"(?i)^(?:{pattern})$"
    matches = by_value(cells, lambda values: values.str.contains(whole).to_frame())
    return matches.to_series().fill_null(False)
