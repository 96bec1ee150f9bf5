"""Progress and notes on standard error, and the table of reasons on standard output."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from callsift.core.progress import Progress
from callsift.core.result import OTHER_ID
from callsift.store import check_destination

if TYPE_CHECKING:
    from callsift.analysis import Analysis

_TOP = 20


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader that has left must not cost the user the result."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def run_and_save(job: Callable[..., Analysis], output: str) -> None:
    check_destination(output)
    errors = _Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    with _stages(errors) as progress:
        analysis = job(progress=progress)
        progress("Writing the result")
        folder = analysis.save(output)
    for note in analysis.notes:
        errors.print(f"Note: {note}")
    results = _Console(markup=False, highlight=False, emoji=False)
    results.print(_top_reasons(analysis))
    results.print(_summary(analysis), soft_wrap=True)
    results.print(f"Report: {folder / 'report.html'}", soft_wrap=True)


@contextmanager
def _stages(console: Console) -> Iterator[Progress]:
    if not console.is_terminal:
        yield console.print
        return
    with console.status("Starting") as status:
        yield lambda stage: status.update(Text(stage))


def _top_reasons(analysis: Analysis) -> Table:
    numbers = [Column(name, justify="right") for name in ("Conversations", "Share")]
    table = Table("Id", "Reason", "Theme", *numbers, box=box.SIMPLE_HEAD, pad_edge=False)
    reasons = analysis.reasons
    is_other = reasons["reason_id"] == OTHER_ID
    shown = reasons.filter(~is_other).head(_TOP).vstack(reasons.filter(is_other))
    for row in shown.iter_rows(named=True):
        words = (Text(row[name]) for name in ("reason_id", "name", "theme"))
        table.add_row(*words, f"{row['conversations']:,}", f"{row['share']:.1%}")
    return table


def _summary(analysis: Analysis) -> str:
    reasons = analysis.reasons.height - 1
    counts = {
        "conversation": analysis.conversations.height,
        "reason": reasons,
        "theme": analysis.reasons["theme_id"].n_unique() - 1,
    }
    line = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return f"{line}." + (f" The table has the {_TOP} largest reasons." if reasons > _TOP else "")
