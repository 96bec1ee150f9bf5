"""Rows that hold several turns: a subject and a description, or a question and its answer."""

import re

import polars as pl

from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read import headers
from callsift.read.layouts.turn_columns import has_roles, wordiest
from callsift.read.stack import Stack

_OF = "(?:ticket|case|email|issue|problem|incident|request|complaint|initial|first)?"
_SAID = "(?:message|msg|text|utterance|input|turn|says|said|body)?s?"
_SUBJECT, _TITLE = (
    f"{_OF}(?:subject(?:line)?|shortdescription|betreff|asunto|objet)",
    f"{_OF}(?:title|summary)",
)
_DESCRIPTION = f"{_OF}(?:long|full)?description|beschreibung|descripci[oó]n"
_QUESTION = (
    f"(?:customer|user|client|consumer|caller|visitor|human|patient)?{_OF}"
    f"(?:details|narrative|question|query|[ie]nquiry|instruction|prompt|request)?{_SAID}"
)
_ANSWER = (
    f"(?:(?:agent|support|assistant|rep|company|(?:chat)?bot)(?:response|reply|answer)?"
    f"|response|reply|answer|output){_SAID}"
)
_NUMBER = f"{_OF}(?:id|number|nummer|no|key|ref|reference)?"
# These need no look at their words, which may be few, or have no spaces.
_SURE_PAIR = (
    "question|(?:customer|user)(?:message|text|utterance|input)",
    "answer|(?:agent|bot)(?:message|text|utterance|response|reply)",
)


def parts(stack: Stack, options: ReadOptions) -> dict[str, str]:
    """The columns that are a row's turns, each with its role. Empty where a row is one turn."""
    columns = stack.cells.columns
    if options.text_column or options.speaker_column or options.name_column:
        return {}

    def named(pattern: str) -> list[str]:
        return [it for it in columns if re.fullmatch(pattern, key(it)) and stack.cells.count(it)]

    def first(pattern: str) -> str | None:
        return next(iter(named(pattern)), None)

    text, speaker = headers.guess(columns, "text"), headers.guess(columns, "speaker")
    subject, described = first(_SUBJECT), first(_DESCRIPTION)
    answer = wordiest(stack, named(_ANSWER))
    if text and key(text) == "comment" and described:  # such as a survey's
        text = None
    if text and not (subject or (answer and not speaker)):
        return {}
    question = text or wordiest(stack, named(f"{_DESCRIPTION}|{_QUESTION}")) or described
    if not text and all(pair := [first(it) for it in _SURE_PAIR]):
        question, answer = question or pair[0], answer or pair[1]
    if question and not text:
        subject = subject or first(_TITLE)
    ids = headers.find(stack.name, columns, "id", options.id_column)
    is_thread = not answer and (
        _repeats(stack, ids, 0.8) or _repeats(stack, speaker and subject, 0.5)
    )
    if not (question or subject) or is_thread or any(has_roles(stack, it) for it in columns):
        return {}
    roles = dict.fromkeys(filter(None, (subject, question)), "customer")
    roles |= {answer: "bot" if "bot" in key(answer) else "agent"} if answer else {}
    taken = ", ".join(f"{name!r} ({role})" for name, role in roles.items())
    stack.note(f"each row's turns are taken from {taken}. If they are not, add --text-column.")
    return roles


def _repeats(stack: Stack, name: str | None, share: float) -> bool:
    return stack.cells.distinct(name) < share * stack.cells.count(name)


def own_number(stack: Stack) -> str | None:
    """A column that would be too doubtful an id in a table of turns."""
    if headers.guess(stack.cells.columns, "id"):
        return None
    cells = stack.cells
    numbers = (it for it in cells.columns if re.fullmatch(_NUMBER, key(it)))
    different = ((it, cells.distinct(it) + (cells.count(it) < len(cells))) for it in numbers)
    return next((name for name, count in different if count == len(cells)), None)


def spread(entries: pl.DataFrame, cells: pl.DataFrame, roles: dict[str, str]) -> pl.DataFrame:
    """An entry for each part of each row. A subject that only begins the description goes."""
    # A ticket's one time says nothing of how long it took.
    entries = entries.with_columns(
        pl.when(pl.len().over("conversation") > 1).then(pl.col("start", "end"))
    )
    turns = pl.concat(
        entries.with_row_index("place").with_columns(speaker=pl.lit(role), text=cells[name])
        for name, role in roles.items()
    ).sort("place", maintain_order=True)
    text, after = pl.col("text"), pl.all().shift(-1).name.prefix("next ")
    is_echo = (
        (pl.col("place") == pl.col("next place"))
        & (pl.col("speaker") == pl.col("next speaker"))
        & pl.col("next text").str.starts_with(text.str.strip_chars_end(".…"))
    )
    return turns.with_columns(after).filter(~is_echo.fill_null(False)).select(entries.columns)
