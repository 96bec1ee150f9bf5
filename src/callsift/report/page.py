"""report.html: one page that loads nothing, and whose size is bounded whatever the corpus."""

from dataclasses import asdict
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import polars as pl

from callsift.core.result import OTHER_ID
from callsift.insight import FACTORS
from callsift.report.about import RunInfo, about
from callsift.report.breakdown import Breakdown
from callsift.report.cube import build_cube
from callsift.report.document import as_json, clip, clipped, render_document, script
from callsift.report.samples import draw_conversations

MAX_REASONS = 300
MAX_BYTES = 9_400_000  # of the library and the data
_MAX_PAIRS = 200
_MAX_FACTS = 60
_MAX_LINES = 8
# The further tables that the page shows: its most rows, and whether that is for each reason.
_EXTRA = {
    "automation": (1, True),
    "procedures": (12, True),
    "reason_concepts": (6, True),
    "key_items": (10, True),
    "changes": (1, True),
    "periods": (2, False),
    "codes": (3000, False),
    "decay": (MAX_REASONS, False),
    "clusters": (500, False),
}
_SCRIPTS = """
dom table format memory figures cube filters charts parts transcript reason edits
views/overview views/sizes views/reasons views/automation views/patterns views/time views/changes
views/codes views/clusters views/spot-check views/method app
"""


def render_page(breakdown: Breakdown, info: RunInfo) -> str:
    library, licence = _chart_library()
    data = _data(breakdown, info)
    data["licence"] = licence
    room = MAX_BYTES - len(library.encode()) - len(as_json(data).encode())
    data["cube"], limits = build_cube(breakdown, room)
    data["limits"] += limits
    own = script(*(f"{name}.js" for name in _SCRIPTS.split()))
    # The page's own script comes first, so that the figures show while the library loads.
    return render_document(
        "page.html", [own, library], data, source=data["source"], reasons=data["reasons"]
    )


@cache
def _chart_library() -> tuple[str, str]:
    """plotly.js and its licence, read from the plotly package without importing it."""
    package = metadata.distribution("plotly")
    library = package.locate_file("plotly/package_data/plotly.min.js")
    licence = package.read_text("licenses/LICENSE.txt") or package.read_text("LICENSE.txt")
    return Path(str(library)).read_text(encoding="utf-8"), licence or ""


def _data(breakdown: Breakdown, info: RunInfo) -> dict[str, Any]:
    tables, is_other = breakdown.tables, pl.col("reason_id") == OTHER_ID
    reasons = tables.reasons.filter(is_other | ((~is_other).cum_sum() <= MAX_REASONS))
    ids = reasons["reason_id"].to_list()
    listed = pl.col("reason_id").is_in(ids)
    themes = breakdown.themes.filter(pl.col("theme_id").is_in(reasons["theme_id"].to_list()))
    pairs = breakdown.pairs.filter(listed, pl.col("with_reason_id").is_in(ids)).head(_MAX_PAIRS)

    extra, limits = {}, []
    for name, (most, for_each_reason) in _EXTRA.items():
        table = tables.extra.get(name, pl.DataFrame())
        place = pl.int_range(pl.len())
        if for_each_reason and table.height:
            table = table.filter(listed, place.over("reason_id") < most)
        elif table.height > most:
            limits.append(f"The page has the first {most:,} of the rows in {name}.csv.")
            table = table.head(most)
        extra[name] = _records(table)
    if unlisted := tables.reasons.height - reasons.height:
        limits.append(f"The page lists {MAX_REASONS} reasons. reasons.csv has {unlisted:,} more.")
    facts = about(tables, info)
    if len(facts) > _MAX_FACTS:
        limits.append(f"report.xlsx has {len(facts) - _MAX_FACTS:,} more notes.")

    days = breakdown.days["day"]
    return {
        "source": clip(facts[0][1], 200),
        "masked": info.masked,
        "facts": [(name, clip(text, 1000)) for name, text in facts[:_MAX_FACTS]],
        "limits": limits,
        "explanations": tables.explanations,
        "factors": [asdict(factor) for factor in FACTORS],
        "currency": tables.costing.currency,
        "yearly_volume": tables.costing.yearly_volume,
        "unlisted": unlisted,
        "total": breakdown.total,
        "reasons": _records(reasons),
        "themes": _records(themes),
        "pairs": pairs.rows(),
        "dates": (days.min(), days.max()),
        "unit": breakdown.unit,
        "timeline": breakdown.timeline.to_dicts(),
        "trend": breakdown.trend.filter(listed).rows(),
        **extra,
        **draw_conversations(tables, ids, info),
    }


def _records(table: pl.DataFrame) -> list[dict[str, Any]]:
    """Rows for JSON, with long text cut and empty cells left out."""
    lines = pl.col(pl.String).str.split("\n").list.head(_MAX_LINES)
    short = lines.list.eval(clipped(pl.element(), 240)).list.join("\n")
    rows = table.with_columns(short, pl.col(pl.Float64, pl.Float32).fill_nan(None)).to_dicts()
    return [{name: value for name, value in row.items() if value is not None} for row in rows]
