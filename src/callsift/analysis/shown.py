"""What a result from one machine and one from Spark have in common."""

from collections.abc import Mapping

import polars as pl

from callsift.insight import Tables
from callsift.report import RunInfo, notebook_report


class Shown:
    """The tables of a result. In a notebook they show as the report."""

    info: RunInfo
    _tables: Tables

    @property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        """The further tables, each under the name of its CSV file."""
        return self._tables.extra

    @property
    def notes(self) -> tuple[str, ...]:
        """What was skipped, guessed or changed on the way."""
        return (*self.info.notes, *self._tables.notes)

    def _repr_html_(self) -> str:
        return notebook_report(self._tables, self.info)
