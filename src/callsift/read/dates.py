"""Dates as people spell them."""

from functools import partial

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read.ledger import AmbiguityError
from callsift.read.table import Table, by_value, edited

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2} | {
    zone + season: hours + (season == "dt")
    for zone, hours in (("e", -5), ("c", -6), ("m", -7), ("p", -8))
    for season in ("st", "dt")
}
_DAY = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
    r"(?<a>[0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+"
    r"(?<b>[0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(?<c>[0-9]{1,4})\.?$"
)
COMPACT = r"^(20[0-9]{2})([01][0-9])([0-3][0-9])[tT_ ]?([0-2][0-9])([0-5][0-9])([0-5][0-9])[zZ]?$"
_RESPELLED = (
    (r"^([a-z]{3} [a-z]{3} +[0-9]{1,2}) ([0-9]{2}:.*) ([0-9]{4})$", "$1 $3 $2"),  # Unix
    (r"(gmt[+-][0-9]{4}) \(.*\)$", "$1"),  # JavaScript
    (r"^([0-9]{1,2}:[0-9:]+(?: ?[ap]m)?),? (.{6,})$", "$2 $1"),
    (r" [a-z]+/[a-z_]+$", ""),  # a city's time is taken as it stands
    (COMPACT, "$1-$2-$3 $4:$5:$6"),
)
_CLOCK_BEGINS = r"(?:t|[, ]+(?:at |- )?)[0-9]{1,2}[:.][0-5][0-9](?:[^0-9].*)?$"
_CLOCK = (
    r"^(?:[^0-9]+(?<hour>[0-9]{1,2})[:.](?<minute>[0-5][0-9])"
    r"(?:[:.](?<second>[0-6][0-9](?:[.,][0-9]+)?))?\s*(?:(?<half>[ap])\.?m\.?)?"
    rf"\s*\(?(?<zone>{'|'.join(_ZONE_HOURS)})?"
    r"(?:(?<sign>[+-])(?<zone_hour>[0-9]{1,2}):?(?<zone_minute>[0-9]{2})?)?\)?)?(?<matched>)$"
)


def iso_seconds(cells: pl.Series) -> pl.Series:
    """The quick road, for ISO 8601 in UTC. Null for any other cell."""
    bare = cells.str.strip_suffix("Z").str.strip_suffix("+0000").str.strip_suffix("+00:00")
    stamps = bare.str.replace(" ", "T", literal=True).str.to_datetime(
        "%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False, cache=False
    )
    seconds = stamps.dt.epoch("us") / 1e6
    return seconds.set((seconds < 0).fill_null(False), None)  # a short year, or Excel's day zero


def epoch_seconds(table: Table, cells: pl.Series, options: ReadOptions) -> pl.Series:
    """Null where a cell is not a date. A time without a zone is taken as UTC."""
    # Days and clocks each repeat far more than their pairs do.
    lower = cells.str.to_lowercase()
    for spelling, usual in _RESPELLED:
        lower = edited(lower, lower.str.contains(spelling), partial(_replaced, spelling, usual))
    clocks = lower.str.extract(_CLOCK_BEGINS, 0).fill_null("")
    days = pl.select(pl.lit(lower).str.strip_suffix(clocks)).to_series()
    parts = by_value(days, lambda days: days.str.extract_groups(_DAY).struct.unnest())
    a, b, c = (pl.col(name).cast(pl.Int32, strict=False) for name in "abc")
    year_first = pl.col("a").str.len_bytes().eq(4) & a.is_not_null()
    undecided = ~year_first & a.is_not_null() & b.is_not_null()
    day_first = _is_day_first(table, cells, parts.select(undecided=undecided, a=a, b=b), options)
    month_first = a.is_null() | (undecided & (not day_first))
    year = pl.when(year_first).then(a).when(c < 100).then(c + 2000).otherwise(c)
    month = pl.when(month_first).then(_month("a")).otherwise(_month("b"))
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    date = pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)
    return parts.select(date.dt.epoch("s")).to_series() + by_value(clocks, _utc_clock).to_series()


def _replaced(spelling: str, usual: str, cells: pl.Series) -> pl.Series:
    return cells.str.replace(spelling, usual)


def _utc_clock(clocks: pl.Series) -> pl.DataFrame:
    hour, half = _number("hour"), pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    shift = _number("zone_hour") * 3600 + _number("zone_minute") * 60
    shift = pl.when(pl.col("sign") == "-").then(-shift).otherwise(shift)
    zone = pl.col("zone").replace_strict(_ZONE_HOURS, default=0) * 3600 + shift
    clock = hour * 3600 + _number("minute") * 60 + _number("second")
    parts = clocks.str.extract_groups(_CLOCK).struct.unnest()
    return parts.select(pl.when(hour <= 24, pl.col("matched").is_not_null()).then(clock - zone))


def _number(name: str) -> pl.Expr:
    return pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0)


def _month(name: str) -> pl.Expr:
    named = pl.col(name).str.head(3).replace_strict(_MONTHS, range(1, 13), default=None)
    return pl.coalesce(pl.col(name).cast(pl.Int64, strict=False), named)


def _is_day_first(
    table: Table, cells: pl.Series, parts: pl.DataFrame, options: ReadOptions
) -> bool:
    if options.date_order:
        return options.date_order == "day-first"
    undecided, a, b = parts
    day_first, month_first = table.any(undecided & (a > 12)), table.any(undecided & (b > 12))
    if day_first != month_first:
        return day_first
    # Nobody writes the month first with dots.
    doubtful = undecided & (a != b) & ~cells.str.contains(r"^\d+\. ?\d+\.")
    if doubtful.any():
        raise table.error(
            doubtful,
            f"the date {cells.filter(doubtful)[0]} in {cells.name!r} could begin with the day or "
            "the month. Add --date-order day-first or --date-order month-first.",
            AmbiguityError,
        )
    return True
