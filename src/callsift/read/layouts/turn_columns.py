"""Which columns hold a turn's text, speaker and time: by flag, by name, and last by content."""

import re

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read import headers
from callsift.read.roles.words import is_anonymous, is_role_word, role_of
from callsift.read.stack import Stack
from callsift.read.table import by_value

_FROM_CUSTOMER = ("inbound", "isinbound", "incoming", "isincoming", "iscustomer", "fromcustomer")
_YES_MEANS = dict.fromkeys(_FROM_CUSTOMER, ("customer", "agent"))
_YES_MEANS |= dict.fromkeys(("isagent", "fromagent"), ("agent", "customer"))
_STAMP = r"^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}(?:T|,? +)[0-9]{1,2}:[0-9]{2}.{0,20}$"
_NOT_WHEN_SAID = "birth|dob|due|updated|modified|export|closed|solved|purchase|order|since"


def turn_columns(stack: Stack, meanings: tuple[str, ...], options: ReadOptions) -> dict[str, str]:
    """The column for each meaning that has one."""
    names: dict[str, str] = {}
    chosen = {meaning: getattr(options, f"{meaning}_column", None) for meaning in meanings}

    def free() -> list[str]:
        return [name for name in stack.cells.columns if name not in names.values()]

    for meaning in sorted(meanings, key=lambda meaning: not chosen[meaning]):
        if chosen[meaning]:
            name = headers.find(stack.name, free(), meaning, chosen[meaning])
        else:
            found = headers.candidates(free(), meaning)
            filled = [name for name in found if stack.cells.count(name)]
            name = next(iter(filled or found), None)
            if meaning == "speaker" and (len(filled) != 1 or not has_roles(stack, filled[0])):
                # Where names stand beside roles, the roles may be under any header.
                others = [it for it in (*filled, *free()) if key(it) != "direction" or not name]
                name = next((it for it in others if has_roles(stack, it)), name)
        if name:
            names[meaning] = name
    if not names.keys() & {"speaker", "name"}:  # a recording's channels are its parties
        for name in (it for it in free() if key(it) in ("channel", "channelid", "channellabel")):
            if all(map(is_anonymous, stack.cells.head[name].drop_nulls().unique())):
                names["name"] = name
    if "text" not in names and (name := wordiest(stack, free())):
        count = stack.cells.count(name)  # a code such as a wrap-up reason repeats
        if "speaker" in names or ("id" in names and 2 * stack.cells.distinct(name) > count):
            names["text"] = name
            stack.note(f"{name!r} is taken as the text. If it is not, add --text-column.")
    if "time" in meanings and not names.keys() & {"time", "date"}:
        stamps = [it for it in free() if _are_stamps(stack.cells.head[it])]
        if len(stamps) == 1 and not re.search(_NOT_WHEN_SAID, key(stamps[0])):
            names["time"] = stamps[0]
            stack.note(f"{stamps[0]!r} is taken as the time. If it is not, add --time-column.")
    if "text" not in names and len(stack.cells):
        raise CallsiftError(
            f"{stack.name} has no text column ({headers.found(stack.cells.columns)}). "
            "Name it with --text-column."
        )
    return names


def speakers(cells: pl.Series) -> pl.Series:
    """With roles in the place of yes and no."""
    if not (sides := _YES_MEANS.get(key(cells.name))):
        return cells
    words = dict.fromkeys(("true", "1", "yes"), sides[0]) | dict.fromkeys(
        ("false", "0", "no"), sides[1]
    )
    return by_value(cells, lambda it: it.str.to_lowercase().replace(words).to_frame()).to_series()


def _are_stamps(cells: pl.Series) -> bool:
    matches = cells.str.contains(_STAMP)
    return matches.sum() > 0.8 * len(matches)


def has_roles(stack: Stack, name: str) -> bool:
    values = speakers(stack.cells.head[name]).drop_nulls().value_counts(name="\0").rows()
    words = {value: count for value, count in values if len(value) < 40 and is_role_word(value)}
    is_most = sum(words.values()) >= 0.8 * sum(count for _, count in values)
    # In a table with no header, the first row's role stands where the name should.
    is_header = not is_role_word(name) or bool(headers.guess([name], "speaker"))
    return is_most and is_header and len(set(map(role_of, words))) > 1


def wordiest(stack: Stack, names: list[str]) -> str | None:
    """Of the columns of sentences, the one that says most. A long code only repeats itself."""

    def spaces(cells: pl.Series) -> float:
        return float(cells.str.count_matches(r"\pL [\p{Ll}\p{Lo}]|\p{Lu}{2} \pL").sum())

    sample = stack.cells.head
    headed = (name for name in names if re.fullmatch(r"\D{1,30}", name))
    wordy = (name for name in headed if spaces(sample[name]) >= 1.5 * len(sample) > 0)
    return max(wordy, key=lambda name: spaces(sample[name].unique()), default=None)
