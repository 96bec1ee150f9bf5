"""report.html: one page that loads nothing and whose size does not grow with the corpus."""

from pathlib import Path

import polars as pl

from callsift.core.result import OTHER_ID
from callsift.insight import Tables, theme_table
from callsift.report.about import RunInfo, about
from callsift.report.samples import choose_samples

MAX_REASONS = 500
MAX_REASONS_WITH_SAMPLES = 100
_ASSETS = Path(__file__).with_name("assets")


def render_page(tables: Tables, info: RunInfo) -> str:
    import jinja2  # slow to import

    is_other = pl.col("reason_id") == OTHER_ID
    named, other = tables.reasons.filter(~is_other), tables.reasons.filter(is_other)
    listed = pl.concat([named.head(MAX_REASONS), other])
    themes = theme_table(tables).sort(pl.col("theme_id") == OTHER_ID, maintain_order=True)
    sampled = [*named["reason_id"].head(MAX_REASONS_WITH_SAMPLES), OTHER_ID]
    conversations = tables.conversations

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(number=_number, percent=_percent, counted=_counted, clip=_clip)
    return environment.from_string(_asset("page.html")).render(
        style=_asset("page.css"),
        script=_asset("page.js"),
        about=about(tables, info),
        total=conversations.height,
        with_reason=1 - other["conversations"].item() / conversations.height,
        timed=conversations["handle_minutes"].count(),
        minutes=conversations["handle_minutes"].sum(),
        dates=(conversations["date"].min(), conversations["date"].max()),
        reason_count=named.height,
        theme_count=themes.height - 1,
        unlisted=tables.reasons.height - listed.height,
        largest=listed["conversations"].max(),
        reasons=listed.to_dicts(),
        themes=themes.filter(pl.col("theme_id").is_in(listed["theme_id"].to_list())).to_dicts(),
        names=dict(tables.reasons.select("reason_id", "name").iter_rows()),
        samples=choose_samples(tables, sampled),
        other_id=OTHER_ID,
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _number(value: float | None) -> str:
    if value is None:
        return "\N{EN DASH}"
    return "<1" if 0 < value < 1 else f"{value:,.0f}"


def _percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _clip(text: str, length: int = 400) -> str:
    return text if len(text) <= length else text[:length] + "…"
