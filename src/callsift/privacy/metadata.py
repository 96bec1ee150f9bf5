"""Which of an export's other columns are personal, judged by their headers."""

import re
from functools import cache, cached_property, partial

import polars as pl

from callsift.core.fields import Field, column_for, key
from callsift.privacy.lexicon import COMMON_WORDS, WORDLIKE_NAMES
from callsift.privacy.marks import PLACEHOLDER, Kind
from callsift.privacy.other_headers import OTHER_ROLES
from callsift.privacy.pseudonyms import PSEUDONYM, pseudonym, secret_key

_PERSON = (
    r"customer|client|contact|requester|caller|visitor|user|member|patient|guest|sender|author"
)
_STAFF, _CUSTOMER, _KEPT, _PROSE = "agent", "customer", "kept", "prose"
# The first that matches a header, written as lower-case words, decides.
_ROLES = {
    _PROSE: r"\b(subject|title|notes?|comments?|description|summary|feedback|message|body)$",
    _STAFF: r"\b(agent|assignee|owner|operator|advisor|rep|(handled|created|closed|solved) by"
    r"|assigned to)s?( (full |first |last |user )?name| id| e ?mail| login)?$",
    _KEPT: r"\b(queue|channel|labels?|tags?|category|reason|topic|type|status|csat|rating"
    r"|score|group|team|skill|disposition|wrap ?up|intent|verified|opt|count"
    r"|(?<!birth )date(?! of birth)|time|at)\b",
    "[EMAIL]": r"\be ?mail( address)?$",
    "[PHONE]": r"\b(phone|telephone|tel|mobile|cell|fax|ani|msisdn"
    r"|(caller|calling|from) ?(id|number))( number| no)?$",
    "[POSTCODE]": r"\b(zip|zip ?code|post(al)? ?code)$",
    "[ADDRESS]": r"\b(address|street)( line)?( ?\d)?$",
    "[USERNAME]": r"\b(user ?name|login|screen name|nickname)$",
    "[SECRET]": r"\b(password|pin|security answer|dob|date of birth|birth ?date|birthday)$",
    "[CARD]": r"\b(credit card|card (number|no))$",
    "[NUMBER]": rf"\b(iban|ssn|ip|({_PERSON}|account|order|policy|tracking) ?(id|number|no))$",
    "[NAME]": rf"^(name|from|(end )?({_PERSON}))$"
    rf"|\b({_PERSON}|first|last|full|given|family|middle|sur|display|holder"
    r"|account|supplied) ?name$",
}
_PEOPLE = (_STAFF, _CUSTOMER)
_NAMING = {
    _STAFF: Kind.NAME,
    _CUSTOMER: Kind.NAME,
    "[NAME]": Kind.NAME,
    "[USERNAME]": Kind.USERNAME,
}
_EMAIL = r"\w[\w.+%'-]{0,63}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
_PHONE = r"\+\d(?:[ ().-]{0,2}\d){7,14}|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b"
_CONTACT = re.compile(f"({_EMAIL})|{_PHONE}")
# In a column of unknown meaning: a sentence, a full name, or a card number in groups.
_TELLING = re.compile(
    r"[^\W\d]{2} +\S+ +\S|^[A-Z][a-z]+ [A-Z][a-z]+$|\d{4}(?:[ -]\d{4}){3}"
    r"|[\u3040-\u30ff\u3400-\u9fff]{8}"
)
_NO_NAME = re.compile(rf"@\S+|{PLACEHOLDER}|{PSEUDONYM.pattern}")


class Metadata:
    def __init__(self, table: pl.DataFrame) -> None:
        self._table = table
        self._roles = _roles(tuple(table.columns))
        self._values: dict[str, list[str | None]] = table.to_dict(as_series=False)

    @cached_property
    def _prose_cells(self) -> list[tuple[str, int, str]]:
        return [
            (name, row, value)
            for name, role in self._roles.items()
            if role in (_PROSE, None)
            for row, value in enumerate(self._values[name])
            if value and (role or _TELLING.search(value))
        ]

    @property
    def prose(self) -> list[tuple[int, str]]:
        """The cells of free text, each with its conversation."""
        return [(row, value) for _, row, value in self._prose_cells]

    def known_words(self) -> list[tuple[int, str, Kind]]:
        """The words of the names that the export gives, an agent's among them."""
        words_of = cache(_name_words)
        return [
            (row, word, _NAMING[role])
            for name, role in self._roles.items()
            if role in _NAMING
            for row, value in enumerate(self._values[name])
            if value
            for word in words_of(value)
        ]

    def masked(self, prose: list[str]) -> pl.DataFrame:
        """The table with personal values replaced, and `prose` in the place of its free text."""
        columns = {}
        for name, role in self._roles.items():
            replace = cache(partial(_replaced, role, secret_key() if role in _PEOPLE else b""))
            columns[name] = [value and replace(value) for value in self._values[name]]
        for (name, row, _), text in zip(self._prose_cells, prose, strict=True):
            columns[name][row] = text
        return pl.DataFrame(columns, self._table.schema) if columns else self._table


def without_contacts(label: str) -> str:
    """An id or a file's name, with a pseudonym for each email address and phone number in it."""
    return _CONTACT.sub(lambda found: pseudonym("contact", found[0], secret_key()), label)


def _replaced(role: str | None, secret: bytes, value: str) -> str:
    if not value.strip():
        return value
    if role in _PEOPLE:
        return "; ".join(pseudonym(role, person, secret) for person in value.split("; "))
    if role and role[0] == "[":
        return role
    return _CONTACT.sub(lambda found: "[EMAIL]" if found[1] else "[PHONE]", value)


def _name_words(value: str) -> list[str]:
    words = re.findall(r"(?:[od]')?[^\W\d][\w\u0900-\u0963]+", _NO_NAME.sub("", value).lower())
    return [word for word in words if word not in COMMON_WORDS or word in WORDLIKE_NAMES]


@cache
def _roles(headers: tuple[str, ...]) -> dict[str, str | None]:
    roles = {header: _role(header) for header in headers}
    fields: dict[Field, str] = {
        **dict.fromkeys(("queue", "channel", "wrap_up", "csat", "transfers"), _KEPT),
        "agent": _STAFF,
        "customer": _CUSTOMER,
        "customer_name": _CUSTOMER,
    }
    return roles | {
        header: role for field, role in fields.items() if (header := column_for(field, headers))
    }


def _role(header: str) -> str | None:
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", header).lower().strip()
    english = (role for role, pattern in _ROLES.items() if re.search(pattern, words))
    return OTHER_ROLES.get(key(header)) or next(english, None)
