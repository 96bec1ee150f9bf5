"""The result of an analysis: its tables, its report and its model."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from callsift.analysis.shown import Shown
from callsift.analysis.tabulating import cases_of, comparisons, tables_of, with_details
from callsift.core.allocators import give_back
from callsift.core.checkpoints import Checkpoints
from callsift.core.progress import Progress, quiet
from callsift.insight import trends
from callsift.model import Model
from callsift.report import RunInfo, report_files
from callsift.revise.cases import Cases
from callsift.store import (
    State,
    check_edits_survive,
    edit_files,
    model_files,
    state_files,
    table_files,
    write_folder,
)
from callsift.store.edits import Edits
from callsift.store.folder import Content
from callsift.store.state import Outcome


class Analysis(Shown):
    """Why customers contacted support. In a notebook it shows as the report."""

    def __init__(
        self,
        model: Model,
        state: State,
        progress: Progress = quiet,
        replaces: Edits = (),
        *,
        cases: Cases | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> None:
        """`replaces` are edits that were undone, and so may be lost from a folder.

        `cases` are the state's after the model's steps, where they are at hand. `checkpoints` last
        until this is saved or dropped.
        """
        self.model, self._replaces = model, replaces
        method, encoder, seed, masked = (
            model.options[name] for name in ("method", "encoder", "seed", "mask")
        )
        self.info = RunInfo(model.source, method, encoder, seed, masked, model.notes)
        progress("Working out the figures")
        give_back()
        cases = cases or cases_of(model, state)
        tables = with_details(model, state, tables_of(model, cases))
        period, ranking = trends.period_rows(tables), tables.extra["automation"].select("reason_id")
        outcome = Outcome(cases.labels if model.steps else None, period, ranking)
        self.state = replace(state, outcome=outcome)
        compared = comparisons(model, state, tables, period)
        self._tables = replace(tables, extra={**tables.extra, **compared})
        give_back()
        self._checkpoints = checkpoints
        self._dropped = weakref.finalize(self, checkpoints.discard) if checkpoints else None

    @property
    def reasons(self) -> pl.DataFrame:
        """A row for each reason and for `other`, largest first."""
        return self._tables.reasons

    @property
    def assignments(self) -> pl.DataFrame:
        """A row for each reason of each conversation, with its share."""
        return self._tables.assignments

    @property
    def conversations(self) -> pl.DataFrame:
        """A row for each conversation: its reasons by name, minutes, date and metadata."""
        return self._tables.conversations

    @cached_property
    def turns(self) -> pl.DataFrame:
        """The masked turns with their times and reasons. Only this brings them all into memory."""
        return pl.concat(self.turn_batches())

    def turn_batches(self) -> Iterator[pl.DataFrame]:
        """`turns`, in runs of whole conversations."""
        return self._tables.turns.batches()

    def save(self, directory: str | os.PathLike[str], *, shared: bool = False) -> Path:
        """Writes the result folder, whole or not at all, and returns its path.

        With `shared`, files of your own in an earlier result stay, where they would stop the save.
        """
        # A save that fails leaves the checkpoints for the next try.
        if self._dropped:
            self._dropped.detach()
        check_edits_survive(directory, [*self.model.edits, *self._replaces])
        with ThreadPoolExecutor(1) as pool:
            # Python fills the reports on one core while Polars compresses the turns on another.
            reports = pool.submit(report_files, self._tables, self.info)
            files: dict[str, Content] = {
                **table_files(self._tables),
                **state_files(self.state),
                **model_files(self.model.to_parts()),
                **edit_files(self.model.edits),
                "report.html": lambda file: file.write(reports.result()["report.html"]),
                "report.xlsx": lambda file: file.write(reports.result()["report.xlsx"]),
            }
            folder = write_folder(directory, files, shared=shared)
        if self._checkpoints:
            self._checkpoints.discard()
        return folder

    def __repr__(self) -> str:
        return (
            f"Analysis(conversations={self.conversations.height}, "
            f"reasons={self.reasons.height - 1}, themes={self.reasons['theme_id'].n_unique() - 1})"
        )
