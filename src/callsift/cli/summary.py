"""An analysis in the terminal."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Column, Table
from rich.text import Text

from callsift.cli import terminal
from callsift.core.result import OTHER_ID
from callsift.store import check_destination

if TYPE_CHECKING:
    from callsift.analysis import Analysis

_TOP = 20


def run_and_save(job: Callable[..., Analysis], output: str) -> None:
    check_destination(output)
    with terminal.working() as progress:
        analysis = job(progress=progress)
        progress("Writing the result")
        analysis.save(output)
    show(analysis, output)


def show(analysis: Analysis, folder: str) -> None:
    for text in analysis.notes:
        terminal.note(text)
    results = terminal.console()
    results.print(_top_reasons(analysis))
    report = Path(folder).expanduser() / "report.html"
    for line in (_counts(analysis), _time(analysis), *_findings(analysis), f"Report: {report}"):
        results.print(line, soft_wrap=True)


def _top_reasons(analysis: Analysis) -> Table:
    reasons = analysis.reasons
    costed = reasons["cost"].count() > 0
    numbers = [Column(name, justify="right") for name in ("Conversations", "Share", "Hours")]
    numbers += [Column("Cost", justify="right")] * costed
    table = Table("Id", "Reason", *numbers, box=box.SIMPLE_HEAD, pad_edge=False)
    is_other = reasons["reason_id"] == OTHER_ID
    shown = reasons.filter(~is_other).head(_TOP).vstack(reasons.filter(is_other))
    for row in shown.iter_rows(named=True):
        words = Text(row["reason_id"]), Text(_upright(row["name"]))
        figures = [
            f"{row['conversations']:,}",
            f"{row['share']:.1%}",
            f"{row['handle_minutes'] / 60:,.1f}",
        ]
        table.add_row(*words, *figures, *([f"{row['cost']:,.0f}"] if costed else []))
    return table


def _upright(name: str) -> str:
    """A terminal would else run the figures after an Arabic or Hebrew name from right to left."""
    return name + "\u200e" * bool(re.search("[\u0590-\u08ff]", name))


def _counts(analysis: Analysis) -> str:
    reasons = analysis.reasons.height - 1
    counts = {
        "conversation": analysis.conversations.height,
        "reason": reasons,
        "theme": analysis.reasons["theme_id"].n_unique() - 1,
    }
    line = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return f"{line}." + (f" The table has the {_TOP} largest reasons." if reasons > _TOP else "")


def _time(analysis: Analysis) -> str:
    sources = analysis.conversations["handle_source"].value_counts(normalize=True)
    parts = (f"{source} for {share:.0%}" for source, share in sources.sort("handle_source").rows())
    return f"Handle time is {' and '.join(parts)} of the conversations."


def _findings(analysis: Analysis) -> list[str]:
    reasons, tables = analysis.reasons, analysis.tables
    names = dict(reasons["reason_id", "name"].rows())
    found = {"Emerging": reasons.filter(status="emerging")["reason_id"]}
    if "changes" in tables:
        for heading, change in (("Share up", "up"), ("Share down", "down")):
            found[heading] = tables["changes"].filter(share_change=change)["reason_id"]
    if "automation" in tables:
        found["Automate first (an estimate)"] = tables["automation"]["reason_id"].head(3)
    return [
        f"{heading}: {', '.join(f'{_upright(names[key])} ({key})' for key in keys)}."
        for heading, keys in found.items()
        if len(keys)
    ]
