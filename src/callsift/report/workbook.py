"""report.xlsx: the tables of the page, whole and formatted."""

import io
import re
from datetime import datetime
from typing import Any

import polars as pl
from rich.cells import cell_len

from callsift.insight import FACTORS
from callsift.report.about import RunInfo, about
from callsift.report.breakdown import Breakdown

_EXTRA_SHEETS = {
    "automation": "Automation",
    "procedures": "Procedures",
    "reason_concepts": "Concepts",
    "periods": "Periods",
    "changes": "Changes",
    "codes": "Codes",
    "decay": "Decay",
    "clusters": "Clusters",
    "key_items": "Key items",
}
_PERCENT = "|".join(["share", "automatable", *(factor.column for factor in FACTORS)])
_NUMBER_FORMATS = (
    (_PERCENT, "0.0%"),
    ("cost", "#,##0.00"),
    ("minutes|hours|seconds", "#,##0.0"),
    ("conversations", "#,##0"),
)
_WIDEST = 80


def render_workbook(breakdown: Breakdown, info: RunInfo) -> bytes:
    import xlsxwriter  # slow to import

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # same result, same bytes
        for name, table in _sheets(breakdown, info).items():
            if table.height:
                _add_sheet(book, name, _with_names(table, breakdown.tables.reasons))
    return content.getvalue()


def _sheets(breakdown: Breakdown, info: RunInfo) -> dict[str, pl.DataFrame]:
    tables = breakdown.tables
    periods = breakdown.timeline.select("period", "last_day", "partial")
    facts = [*about(tables, info), *tables.explanations]
    return {
        "Reasons": tables.reasons,
        "Themes": breakdown.themes,
        "Totals": pl.DataFrame([breakdown.total]),
        **{title: tables.extra.get(name, pl.DataFrame()) for name, title in _EXTRA_SHEETS.items()},
        "Together": breakdown.pairs,
        "Over time": periods.join(breakdown.trend, on="period", maintain_order="right"),
        "About": pl.DataFrame(facts, ["fact", "value"], orient="row"),
    }


def _with_names(table: pl.DataFrame, reasons: pl.DataFrame) -> list[pl.Series]:
    """The columns that hold something, with each reason's name beside its id."""
    columns = []
    for column in table:
        if column.count():
            columns.append(column)
            if column.name.endswith("reason_id") and table is not reasons:
                names = column.replace(reasons["reason_id"], reasons["name"])
                columns.append(names.alias(column.name.removesuffix("_id")))
    return columns


def _add_sheet(book: Any, name: str, columns: list[pl.Series]) -> None:
    sheet, height = book.add_worksheet(name), len(columns[0])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, height, len(columns) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    heading = book.add_format({"bold": True, "font_color": "white", "bg_color": "#0B6AA8"})
    for place, column in enumerate(columns):
        width, properties = _look(column)
        style = book.add_format({"valign": "top", **properties})
        sheet.set_column(place, place, max(width, cell_len(column.name) + 4))
        sheet.write_string(0, place, column.name.replace("_", " ").capitalize(), heading)
        # `write` would take text for a formula or a link.
        write = sheet.write_string if "quote_prefix" in properties else sheet.write
        for row, value in enumerate(column, start=1):
            if value is not None and value == value:
                write(row, place, value, style)
        if column.name in ("conversations", "minutes_saved") and height > 1:
            bars = {"type": "data_bar", "bar_color": "#A9D1EE", "bar_solid": True}
            sheet.conditional_format(1, place, height, place, bars)


def _look(column: pl.Series) -> tuple[int, dict[str, Any]]:
    """A column's width and cell format."""
    if column.dtype.is_temporal():
        return 12, {"num_format": "yyyy-mm-dd"}
    if column.dtype == pl.Boolean:
        return 8, {}
    if column.dtype.is_integer():
        return 10, {"num_format": "#,##0"}
    if column.dtype.is_float():
        forms = (form for pattern, form in _NUMBER_FORMATS if re.search(pattern, column.name))
        return 13, {"num_format": next(forms, "0.0000")}
    longest = max(map(cell_len, column.drop_nulls()))  # a Chinese character takes two places
    # With quote_prefix it stays text even when the cell is edited.
    text = {"text_wrap": True, "quote_prefix": True, "bold": column.name in ("name", "fact")}
    return min(longest + 2, _WIDEST), text
