"""Puts each turn on a line, also where only a tag, a bar or a space parts them."""

# ruff: noqa: RUF001 (other scripts are meant)

import re
from collections import Counter
from functools import partial
from itertools import takewhile

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read.markup import without_tags
from callsift.read.roles.words import is_anonymous, is_role_word
from callsift.read.table import edited
from callsift.read.transcripts.labels import AFTER_STAMP, CLOSED_STAMP, STAMP, kind_of
from callsift.text.tokens import UNSPACED

_NAME = r"[^\s:：|.!?\[\]()]+\.?(?: [^\s:：|!?\[\]]+){0,3}"
_LABELLED = rf"(?:{STAMP}{AFTER_STAMP}|[-•] )?(?:\[[^\]\n]+\]|{_NAME}(?: ?{CLOSED_STAMP})? ?[:：])"
# The surest sign of a new turn that a cell begins with is the one that parts its turns.
_INLINE = (
    rf"{CLOSED_STAMP}{AFTER_STAMP}(?:{_NAME}:|\*\*\*|\[\pL)",
    rf"{STAMP}{AFTER_STAMP}"
    rf"(?:\p{{Lu}}[^\s:]*(?: [\p{{Lu}}0-9][^\s:]*){{0,3}}|[a-z]+(?: [a-z]+)?): ",
    r"\*\*[^*:\n]{1,40}(?::\*\*|\*\*:)",
    r"#[^#\s][^#\n]{0,40}#:",
    r"\[\pL[^\]\n]{0,40}\]:",
)
_DIRECTION = r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
_UNPLAIN = rf"{_DIRECTION}|[【（]"
_WIDE_DIALOGUE = rf"^(?:\w{{1,12}}：|[{UNSPACED}ー]{{1,12}}:)[^\n]*$"
_BRACKETED = r"\[\pL[^\]\n]{0,40}\]"
_SENTENCE_END = re.compile(r'(?<!\bDr)(?<!\bM[rs])(?<!\bMrs)[.!?;,"؟।](?=\s|\w\w)')
_LABEL_END = re.compile(r"((?: ?[(\[] ?[0-9][0-9:.hms APM]*[)\]])? ?:(?= ))")


def with_line_breaks(cells: pl.Series, options: ReadOptions) -> pl.Series:
    text = without_tags(cells).str.replace_all("&nbsp;", " ", literal=True)
    text = edited(text, text.str.contains(_UNPLAIN), _plain)
    escaped = text.str.contains(rf"\\n\s*{_LABELLED}")
    text = edited(text, escaped, lambda it: it.str.replace_all(r"(?:\\r)?\\n", "\n"))
    unbroken = ~text.str.contains(rf"\S[^\n]*\n\s*{_LABELLED}")
    return edited(text, unbroken, lambda it: _broken(it, options))


def _plain(text: pl.Series) -> pl.Series:
    """Without marks of direction, and with plain brackets around a leading label or a time."""
    return (
        text.str.replace_all(_DIRECTION, "")
        .str.replace_all(r"(?m)^【([^】\n]{1,20})】", "[$1] ")
        .str.replace_all(r"（([0-9:/ -]{4,20})）", "($1)")
    )


def _broken(text: pl.Series, options: ReadOptions) -> pl.Series:
    text = edited(text, text.str.contains("|", literal=True), _broken_at_bars)
    for sign in _INLINE:
        is_signed = text.str.contains(rf"^\s*(?:{sign})") & ~text.str.contains(r"\S\n\S")
        text = edited(text, is_signed, partial(_broken_before, sign))
    text = edited(text, text.str.contains(_WIDE_DIALOGUE), _broken_at_wide_labels)
    one_line = ~text.str.contains(r"\S\n\S")
    bracketed = one_line & text.str.contains(rf"^{_BRACKETED}")
    text = edited(text, bracketed, lambda it: _broken_at_brackets(it, options))
    plain = one_line & ~bracketed & text.str.contains(rf"^{_LABELLED}.*: ")
    return edited(text, plain, lambda it: pl.Series([_broken_at_names(one, options) for one in it]))


def _broken_at_brackets(text: pl.Series, options: ReadOptions) -> pl.Series:
    """Not at [PII] or [laughter]. A false break only starts a new line."""
    labels = text.str.extract_all(_BRACKETED).explode().unique().drop_nulls()
    speakers = [
        label for label in labels if " " in label or kind_of(label[1:-1], options) != "field"
    ]
    return text.str.replace_many(speakers, ["\n" + it for it in speakers]) if speakers else text


def _broken_at_wide_labels(text: pl.Series) -> pl.Series:
    """No space need come before these. A false break only starts a new line."""
    return text.str.replace_all(
        rf"([\s。！？!?])([{UNSPACED}\p{{Hangul}}ー]\w{{0,11}}[:：])", "$1\n$2"
    )


def _broken_before(sign: str, text: pl.Series) -> pl.Series:
    return text.str.replace_all(sign, "\n$0")


def _broken_at_bars(text: pl.Series) -> pl.Series:
    piece = pl.element()
    begins_turn = piece.str.contains(rf"^\s*(?:{_LABELLED}|{CLOSED_STAMP}|$)")
    marked = pl.when(begins_turn).then("\n" + piece).otherwise("|" + piece)
    return text.str.split("|").list.eval(marked).list.join("").str.slice(1)


def _broken_at_names(cell: str, options: ReadOptions) -> str:
    """In `Mira Kade: Bye Tom Reed: Bye`, only a label's other uses say where it begins."""
    pieces = _LABEL_END.split(cell)
    first = tuple(pieces[0].split()) or ("",)
    tails = [_tail(piece[-60:], first) for piece in pieces[2:-1:2]]
    labels: dict[str, tuple[str, ...]] = {first[-1]: first}
    for tail in filter(None, tails):
        known = labels.setdefault(tail[-1], tail)
        while tail[-len(known) :] != known:
            known = labels[tail[-1]] = known[1:]
    uses = Counter(tail[-1] for tail in (first, *tails) if tail)
    has_roles = kind_of(" ".join(first), options) == "speaker"
    for at, tail in enumerate(tails, 1):
        label = " ".join(labels[tail[-1]]) if tail else ""
        kind = kind_of(label, options)
        may_be_name = kind == "word" or (kind == "field" and " " in label and not has_roles)
        is_needed = kind == "word" and len(uses) == 2  # nobody else answers
        if kind in ("speaker", "name") or is_needed or (may_be_name and uses[tail[-1]] > 1):
            before = pieces[2 * at].removesuffix(label)
            if before != pieces[2 * at]:
                pieces[2 * at] = f"{before.rstrip(' ;')}\n{label}"
    return "".join(pieces)


def _tail(text: str, first: tuple[str, ...]) -> tuple[str, ...]:
    """The last words, as far as they could be a label in a cell whose first label is `first`."""
    words = _SENTENCE_END.split(text)[-1].split()[-3:]
    if not words:
        return ()
    for length in (2, 1):
        label = " ".join(words[-length:])
        is_numbered = is_anonymous(label) and (len(label) > 2 or len(first[0]) == 1)
        if label[0].isalnum() and (is_role_word(label) or is_numbered):
            # Not `I told the agent: no`, where the speakers have capitals.
            return tuple(words[-length:]) if not label[0].islower() or first[0].islower() else ()
    capitals = tuple(takewhile(lambda word: word[0].isupper(), reversed(words)))
    return capitals[::-1] or tuple(words)
