"""Numbers with a decimal point or a decimal comma."""

import polars as pl

from callsift.options.reading import ReadOptions
from callsift.read.ledger import AmbiguityError
from callsift.read.table import Table

_GROUPING = "[ '\u2019\xa0\u202f]"
_EITHER = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_POINT = r"^-?(?:\d+|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d+)?$"
_COMMA = r"^-?(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?$"


def numbers(table: Table, cells: pl.Series, options: ReadOptions) -> pl.Series:
    """Null where a cell is not a number. The column as a whole decides its decimal mark."""
    plain = cells.cast(pl.Float64, strict=False)
    may_use_comma = table.may_use_decimal_comma or options.decimal_mark == "comma"
    if may_use_comma or table.any(plain.count() < cells.count()):
        digits = cells.str.normalize("NFKC").str.replace_all(_GROUPING, "")
        if (options.decimal_mark or _decimal_mark(table, digits)) == "comma":
            digits = digits.str.replace_all(r"\.(\d{3})\b", "$1").str.replace(",", ".")
        else:
            digits = digits.str.replace_all(r",(\d{3})\b", "$1")
        plain = digits.cast(pl.Float64, strict=False)
    return plain.set(~plain.is_finite().fill_null(True), None)


def _decimal_mark(table: Table, digits: pl.Series) -> str:
    point, comma = digits.str.contains(_POINT), digits.str.contains(_COMMA)
    only_point, only_comma = table.any(point & ~comma), table.any(comma & ~point)
    if only_point != only_comma:
        return "point" if only_point else "comma"
    doubtful = digits.str.contains(_EITHER) | (comma & ~point)
    if not table.may_use_decimal_comma:
        doubtful &= digits.str.contains(",", literal=True)
    if doubtful.any():
        raise table.error(
            doubtful,
            f"{digits.filter(doubtful)[0]} in {digits.name!r} could have a decimal mark or a "
            "thousands mark. Add --decimal-mark point or --decimal-mark comma.",
            AmbiguityError,
        )
    return "point"
