"""The result of an analysis: its tables, its report and its model."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from callsift.concept import cases_for_concepts, reason_concepts
from callsift.core.checkpoints import Checkpoints
from callsift.core.fields import column_for
from callsift.core.progress import Progress, quiet
from callsift.insight import Tables, build_tables, cases_wanted, trends, with_automation
from callsift.insight.codes import code_counts, codes_table
from callsift.insight.estimate import Pace
from callsift.model import Model
from callsift.report import RunInfo, notebook_report, report_files
from callsift.revise.cases import Cases
from callsift.revise.steps import numbers, renumbered_labels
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

_MOST_CODES = 2_000  # more are free text


class Analysis:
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
        cases = cases or cases_of(model, state)
        tables = with_details(model, state, tables_of(model, cases))
        period, ranking = trends.period_rows(tables), tables.extra["automation"].select("reason_id")
        outcome = Outcome(cases.labels if model.steps else None, period, ranking)
        self.state = replace(state, outcome=outcome)
        self._tables = replace(tables, extra={**tables.extra, **_comparisons(model, state, tables)})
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

    @property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        """The further tables, each under the name of its CSV file."""
        return self._tables.extra

    @property
    def notes(self) -> tuple[str, ...]:
        """What was skipped, guessed or changed on the way."""
        return (*self.info.notes, *self._tables.notes)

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

    def _repr_html_(self) -> str:
        return notebook_report(self._tables, self.info)

    def __repr__(self) -> str:
        return (
            f"Analysis(conversations={self.conversations.height}, "
            f"reasons={self.reasons.height - 1}, themes={self.reasons['theme_id'].n_unique() - 1})"
        )


def cases_of(model: Model, state: State) -> Cases:
    """After the model's steps. The state's outcome, if it has one, must be that of these steps."""
    if state.outcome and state.outcome.revised:
        return Cases(state.corpus, state.outcome.revised)
    return model.revised(state.corpus, state.fitted)


def tables_of(model: Model, cases: Cases, pace: Pace | None = None) -> Tables:
    labels = renumbered_labels(cases.labels, numbers(model.reasons), np.arange(len(model.reasons)))
    return build_tables(cases.corpus, labels, list(model.reasons.values()), model.costing, pace)


def with_details(model: Model, state: State, tables: Tables) -> Tables:
    """Adds the further tables that say what lies within each reason."""
    drawn = tables.cases(max(cases_wanted(tables), cases_for_concepts(tables.reasons.height)))
    with ThreadPoolExecutor(1) as pool:
        own = drawn.filter("own")
        concepts = pool.submit(reason_concepts, own, tables.reasons, model.encoder.any())
        tables = with_automation(tables, drawn, model.automation)
    extra = {**tables.extra, "reason_concepts": concepts.result(), **state.method_tables}
    return replace(tables, extra=extra)


def codes_column(model: Model, metadata: pl.DataFrame) -> str | None:
    column = model.options.get("codes") or column_for("wrap_up", metadata.columns)
    if column in metadata.columns and 0 < metadata[column].drop_nulls().n_unique() <= _MOST_CODES:
        return column
    return None


def _comparisons(model: Model, state: State, tables: Tables) -> dict[str, pl.DataFrame]:
    """With the team's own codes, and with the period before."""
    found, metadata = {}, state.corpus.metadata
    if column := codes_column(model, metadata):
        found["codes"] = codes_table(code_counts(tables, metadata[column]))
    if (before := state.earlier) is not None:
        after, redrawn = trends.period_rows(tables), set[str]()
        for step in model.steps[model.settled :]:
            before = trends.rehomed(before, step.retired) if step.retired else before
            # The earlier words are not at hand, so what was split or added has no earlier figure.
            redrawn |= {reason.id for reason in step.described if step.sorter}
            redrawn |= {home for key, home in step.retired.items() if key in redrawn}
        found["periods"] = trends.periods(before, after, (model.earlier_source, model.source))
        found["changes"] = trends.changes(before, after, tables.reasons["reason_id"], redrawn)
    return found
