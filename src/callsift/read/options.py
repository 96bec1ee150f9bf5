"""What a user can say about an export when its headers and values do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from callsift.core.errors import CallsiftError

SECONDS_IN = {"milliseconds": 0.001, "seconds": 1.0, "minutes": 60.0, "hours": 3600.0}


@dataclass(frozen=True)
class ColumnNames:
    """Overrides for reading. Whatever is left out is worked out from the export."""

    id: str | None = None
    speaker: str | None = None
    text: str | None = None
    time: str | None = None
    duration: str | None = None
    customers: Sequence[str] = ()
    agents: Sequence[str] = ()
    date_order: Literal["day-first", "month-first"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    duration_unit: Literal["milliseconds", "seconds", "minutes", "hours"] | None = None

    def __post_init__(self) -> None:
        for flag, value, choices in (
            ("--date-order", self.date_order, ("day-first", "month-first")),
            ("--decimal-mark", self.decimal_mark, ("point", "comma")),
            ("--duration-unit", self.duration_unit, tuple(SECONDS_IN)),
        ):
            if value is not None and value not in choices:
                raise CallsiftError(f"{flag} cannot be {value!r}. Use {' or '.join(choices)}.")
