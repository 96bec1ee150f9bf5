"""The result of an analysis in Spark."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl
from pyspark.sql import DataFrame

from callsift.analysis import Analysis, tables_of, with_details
from callsift.analysis.shown import Shown
from callsift.insight import Tables
from callsift.insight.codes import codes_table
from callsift.report import report_files
from callsift.spark.arrow import as_spark
from callsift.spark.reader import SOURCE
from callsift.spark.spread import Labelled
from callsift.spark.sums import code_counts_of, whole_of
from callsift.store import check_edits_survive, edit_files, model_files, write_folder
from callsift.store.folder import Content
from callsift.store.spreadsheet_csv import write_csv


class SparkAnalysis(Shown):
    """Why customers contacted support. In a notebook it shows as the report.

    `conversations`, `assignments` and `turns` have a row for everything in the input. `sample` is
    an ordinary analysis of the conversations that the driver holds, to edit or to compare with.
    """

    def __init__(self, sample: Analysis, labelled: Labelled, is_all: bool) -> None:
        self.sample, self._kept = sample, labelled.kept
        self.model = replace(sample.model, source=SOURCE)
        self.info = replace(sample.info, source=SOURCE)
        self.conversations: DataFrame = labelled.frames["conversations"]
        self.assignments: DataFrame = labelled.frames["assignments"]
        self.turns: DataFrame = labelled.frames["turns"]
        self._tables = sample._tables if is_all else _of_all(sample, labelled.sums)

    @property
    def reasons(self) -> DataFrame:
        """A row for each reason and for `other`, largest first, with exact totals."""
        return as_spark(self._kept.sparkSession, self._tables.reasons)

    def save(self, directory: str | os.PathLike[str]) -> Path:
        """Writes the report, the workbook, the small tables and the model, on the driver.

        Where the driver held every conversation, it writes the whole usual folder.
        """
        if not self._tables.whole:
            return self.sample.save(directory)
        check_edits_survive(directory, self.model.edits)
        tables = {"reasons": self._tables.reasons, **self.tables}
        files: dict[str, Content] = {
            **report_files(self._tables, self.info),
            **{f"{name}.csv": partial(write_csv, table) for name, table in tables.items()},
            **model_files(self.model.to_parts()),
            **edit_files(self.model.edits),
        }
        return write_folder(directory, files)

    def unpersist(self) -> None:
        """Frees Spark's cache of the labels. Using the DataFrames after that labels again."""
        self._kept.unpersist()

    def __repr__(self) -> str:
        return (
            f"SparkAnalysis(conversations={self._tables.count}, reasons={len(self.model.reasons)})"
        )


def _of_all(sample: Analysis, sums: pl.DataFrame) -> Tables:
    model, state = sample.model, sample.state
    tables = tables_of(model, model.revised(state.corpus, state.fitted))
    tables = with_details(model, state, tables.standing_for(whole_of(sums)))
    codes = {"codes": codes_table(code_counts_of(sums))} if "codes" in sample.tables else {}
    # A row for each conversation of the sample would pass for a row for each of all.
    extra = {name: it for name, it in tables.extra.items() if "conversation_id" not in it.columns}
    return replace(tables, extra=extra | codes)
