"""Reading any part of a DataFrame as all the others are read."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import polars as pl
import pyarrow as pa

from callsift.core.errors import CallsiftError
from callsift.read import Reading, ReadOptions, read
from callsift.read.table import trimmed
from callsift.spark.arrow import as_polars

SOURCE = "Spark DataFrame"


@dataclass(frozen=True)
class Reader:
    """Takes rows as `Rows` has marked them."""

    names: list[str]  # of the user's columns
    options: ReadOptions
    makes_ids: bool = False
    text_column: str | None = None  # a row with neither id nor text stays as it is, and is skipped

    def naming(self, id_column: str | None, text_column: str | None) -> Reader:
        """One machine names a row without an id by its position, which Spark's rows lack."""
        options = replace(self.options, id_column=id_column or "conversation_id")
        return replace(self, options=options, makes_ids=True, text_column=text_column)

    def read(self, marked: pa.Table) -> Reading:
        try:
            return read(self.table(marked), self.options)
        except CallsiftError as error:
            raise CallsiftError(reworded(str(error))) from None

    def table(self, marked: pa.Table) -> pl.DataFrame:
        """The user's columns, in an order that only the content decides."""
        rows = as_polars(marked).sort("key", "digest")
        columns = {name: rows[f"c{at}"] for at, name in enumerate(self.names)}
        if self.makes_ids and self.options.id_column:
            digest = pl.col("digest").reinterpret(signed=False)
            made = pl.format("no-id-{}-{}", digest, pl.int_range(1, pl.len() + 1).over("digest"))
            if (
                text := columns.get(self.text_column or "")
            ) is not None and text.dtype == pl.String:
                made = pl.when(trimmed(text).is_not_null()).then(made)
            columns[self.options.id_column] = rows.select(pl.coalesce("key", made)).to_series()
        return pl.DataFrame(columns)


def reworded(message: str, source: str = SOURCE) -> str:
    """Without the numbers of rows, which mean nothing in Spark."""
    unplaced = re.sub(r" \(first at row \d+\)|(?<=data frame), row \d+", "", message)
    return unplaced.replace("data frame", source)
