"""Moments and durations, as seconds."""

import polars as pl

from callsift.options.reading import SECONDS_IN, ReadOptions
from callsift.read.dates import COMPACT, epoch_seconds, iso_seconds
from callsift.read.headers import unit_of
from callsift.read.numbers import numbers
from callsift.read.table import Table, by_value

DAY = 86_400
EPOCH_FROM = 1e8  # March 1973; anything smaller is an offset
EPOCH_UNTIL = 1e10
_EXCEL_1970 = 25_569
_BARE_DAY = r"^(20[0-9]{2})(0[1-9]|1[0-2])([0-3][0-9])$"
_NUMBER = r"[0-9]+(?:[.,][0-9]+)?"
# Excel keeps a time of day or a duration as a moment on its day zero.
_CLOCK = (
    rf"^(?:1899-12-3[01][ t]|0 days )?(?:(?<h>[0-9]+):)?(?<m>[0-9]+):(?<s>{_NUMBER})"
    r"\s*(?:(?<half>[ap])\.?m\.?)?$"
)
_SPELLED = (
    rf"^(?:pt)?(?:(?<h>{_NUMBER})\s*h(?:ours?|rs?)?)?\s*(?:(?<m>{_NUMBER})\s*m(?:inutes?|ins?)?)?"
    rf"\s*(?:(?<s>{_NUMBER})\s*s(?:econds?|ecs?)?)?(?<half>)$"
)


def moments(
    table: Table, cells: pl.Series, options: ReadOptions, unit: str | None = None
) -> pl.Series:
    """Seconds since 1970, or since the conversation began."""
    seconds = cells.cast(pl.Float64, strict=False).fill_nan(None)
    if not table.any(cells.count()):
        return seconds
    if not table.any(seconds.count()):
        if table.all((iso := iso_seconds(cells)).count() == cells.count()):
            return _readable(table, cells, iso, EPOCH_UNTIL)
    elif table.all(seconds.is_between(2e7, 2.1e7)) and table.all(cells.str.contains(_BARE_DAY)):
        cells = cells.str.replace(_BARE_DAY, "$1-$2-$3")
    is_number = ~cells.str.contains(f":|{COMPACT}")
    seconds = numbers(table, cells.set(~is_number.fill_null(True), None), options)
    if unit := unit or unit_of(cells.name):
        seconds *= SECONDS_IN[unit]
    elif table.format is None and table.all(seconds.is_between(36_526, 55_000)):
        seconds = ((seconds - _EXCEL_1970) * DAY).round(3)  # Excel's days, from 2000 to 2050
    for _ in ("milliseconds", "microseconds", "nanoseconds"):
        seconds = (seconds / 1000).zip_with((seconds >= EPOCH_UNTIL).fill_null(False), seconds)
    if seconds.count() < cells.count():
        seconds = seconds.fill_null(_lengths(cells))
    if table.any(seconds.count() < cells.count()):
        seconds = seconds.fill_null(epoch_seconds(table, cells, options))
    return _readable(table, cells, seconds, EPOCH_UNTIL)


def turn_times(
    table: Table, starts: pl.Series, ends: pl.Series, owners: pl.Series, options: ReadOptions
) -> pl.DataFrame:
    """`start` and `end`. A clock with no date runs on past midnight."""
    cells = {"start": starts, "end": ends}
    times = pl.DataFrame(
        {name: moments(table, text, options, options.time_unit) for name, text in cells.items()}
    )
    if not (options.time_unit or unit_of(starts.name)) and _are_milliseconds(table, starts, owners):
        table.note(f"{starts.name!r} is taken as milliseconds. If it is not, add --time-unit.")
        return times / 1000
    is_clock = starts.str.contains(":", literal=True) & (times["start"] < DAY)
    if not table.any(is_clock):
        return times
    if _means_hours(table, starts, times["start"], owners, options):
        times = times.select(pl.all() * 60)
    clocks = times.select(owner=owners, at=pl.when(is_clock).then("start"))
    span = pl.col("at").max() - pl.col("at").min()
    wraps = pl.lit(clocks.select(span.over("owner") > 0.75 * DAY).to_series())
    return times.select(pl.all() + DAY * (wraps & (pl.all() < DAY / 2)).fill_null(False))


def _are_milliseconds(table: Table, cells: pl.Series, owners: pl.Series) -> bool:
    """Whether these are whole offsets that, as seconds, would put turns ten minutes apart."""
    if table.format not in (None, "message-list") or not table.any(cells.count()):
        return False
    offsets = cells.cast(pl.Int64, strict=False)
    if table.any(offsets.count() < cells.count() or (offsets >= EPOCH_FROM).any()):
        return False
    at = pl.col("at")
    steps = pl.DataFrame({"owner": owners, "at": offsets}).group_by("owner")
    gaps = steps.agg(gap=(at.max() - at.min()) / (at.count() - 1))["gap"].drop_nans()
    return table.poll(2 * int((gaps > 600).sum()) - gaps.count())


def _means_hours(
    table: Table, cells: pl.Series, seconds: pl.Series, owners: pl.Series, options: ReadOptions
) -> bool:
    """Whether 10:05 is a time of day. Elapsed times begin near zero."""
    if not table.all(cells.str.contains(r"^[0-9]{1,2}:[0-9]{2}$")):
        return False
    if options.short_times:
        return options.short_times == "hh:mm"
    firsts = pl.DataFrame({"owner": owners, "at": seconds}).group_by("owner").min()["at"]
    early = int((firsts < 5 * 60).sum())
    if table.any(seconds >= 24 * 60) or not table.poll(firsts.count() - 2 * early):
        return False
    table.note("times such as 10:05 are taken as hh:mm. If they are not, add --short-times mm:ss.")
    return True


def durations(table: Table, cells: pl.Series, options: ReadOptions) -> pl.Series:
    unit = "seconds" if cells.name == "handle_seconds" else options.duration_unit
    unit = unit or unit_of(cells.name)
    seconds = numbers(table, cells, options)
    if not unit and table.any(seconds.count()):
        # Excel keeps a duration as a fraction of a day.
        unit = "days" if table.all(seconds < 0.5) and table.any(seconds != 0) else "seconds"
        table.note(f"{cells.name!r} is taken as {unit}. If it is not, add --duration-unit.")
    seconds *= SECONDS_IN[unit or "seconds"]
    if unit == "days":
        seconds = seconds.round(3)
    if seconds.count() < cells.count():
        seconds = seconds.fill_null(_lengths(cells))
    return _readable(table, cells, seconds, EPOCH_FROM)


def as_date(seconds: pl.Expr) -> pl.Expr:
    """Null for an offset."""
    microseconds = (seconds * 1e6).round().cast(pl.Int64)
    return pl.when(seconds >= EPOCH_FROM).then(microseconds.cast(pl.Datetime("us")))


def _lengths(cells: pl.Series) -> pl.Series:
    """The seconds in 4:10, 4m 10s or 10:05 pm."""

    def either(values: pl.Series) -> pl.DataFrame:
        return _length(values, _CLOCK).fill_null(_length(values, _SPELLED)).to_frame()

    is_short = (cells.str.len_bytes() < 40) & ~cells.str.contains(r"^(?:19[0-9]|20)[0-9]+-|/")
    return by_value(cells.set(~is_short.fill_null(True), None), either).to_series()


def _length(cells: pl.Series, pattern: str) -> pl.Series:
    parts = cells.str.to_lowercase().str.extract_groups(pattern).struct.unnest()
    h, m, s = (pl.col(name).str.replace(",", ".").cast(pl.Float64) for name in "hms")
    half = pl.col("half")
    length = pl.sum_horizontal(h * 3600, m * 60, s)
    time_of_day = pl.when(h.is_null()).then(length * 60).otherwise(length) % (DAY / 2)
    return parts.select(
        pl.when(half.is_in(["a", "p"]))
        .then(time_of_day + (half == "p") * (DAY / 2))
        .when(pl.coalesce(h, m, s).is_not_null())
        .then(length)
    ).to_series()


def _readable(table: Table, cells: pl.Series, seconds: pl.Series, limit: float) -> pl.Series:
    unreadable = cells.is_not_null() & ~seconds.is_between(0, limit).fill_null(False)
    table.note_rows(unreadable, f"values of {cells.name!r} ignored because they are not times")
    return seconds.set(unreadable, None)
