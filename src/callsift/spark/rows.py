"""A user's DataFrame, with each row marked with its conversation."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as sql

from callsift.core.errors import CallsiftError
from callsift.read import ReadOptions
from callsift.read.table import BLANK
from callsift.spark.reader import SOURCE, Reader

BATCH_BYTES = 4_000_000
_TASKS, _BATCHES_IN_A_TASK = 200, 16


class Size(NamedTuple):
    conversations: int
    rows: int
    with_id: int  # rows
    bytes: int


@dataclass(frozen=True)
class Rows:
    """`id_column` keeps rows together. A row without an id stands alone."""

    frame: DataFrame
    id_column: str | None

    @cached_property
    def size(self) -> Size:
        sums = (sql.sum(name) for name in ("rows", "with_id", "bytes"))
        size = Size(*self._groups.agg(sql.count("*"), *sums).collect()[0])
        if not size.conversations:
            raise CallsiftError(f"There are no conversations in the {SOURCE}. Check its filters.")
        return size

    def reader(self, options: ReadOptions) -> Reader:
        names: list[str] = []
        for at, name in enumerate(self.frame.columns, 1):  # a join can leave two of one name
            names.append(f"{name}_{at}" if name in names else name)
        return Reader(names, options)

    def drawn(self, conversations: int, seed: int) -> DataFrame:
        """The rows of about that many, chosen by a hash of their content."""
        if conversations >= self.size.conversations:
            return self._marked.drop("bytes")
        # Copies of one text are numbered, so that each has a chance of its own.
        copy = sql.row_number().over(Window.partitionBy("content").orderBy("group"))
        lot = sql.pmod(sql.xxhash64("content", copy, sql.lit(seed)), self.size.conversations)
        chosen = self._groups.select("group", lot.alias("lot")).where(f"lot < {conversations}")
        return self._of(chosen)

    def one_of_each(self, column: str, values: list[str]) -> DataFrame:
        """The rows of a conversation for each of these values, which are in lower case."""
        value = sql.lower(sql.trim(f"c{self.frame.columns.index(column)}"))
        chosen = self._marked.where(value.isin(values)).groupBy(value)
        return self._of(chosen.agg(sql.min("group").alias("group")))

    def batched(self) -> DataFrame:
        """Whole conversations, sorted into batches that no partitioning or setting changes."""
        batches = self.size.bytes // BATCH_BYTES + 1
        numbered = self._marked.withColumn("batch", sql.pmod("group", batches))
        # Left alone, Spark would size its tasks for work far lighter than this.
        tasks = min(batches, max(_TASKS, batches // _BATCHES_IN_A_TASK))
        shuffled = numbered.drop("bytes", "group").repartition(tasks, "batch")
        return shuffled.sortWithinPartitions("batch")

    def _of(self, groups: DataFrame) -> DataFrame:
        return self._marked.drop("bytes").join(sql.broadcast(groups), "group", "semi")

    @cached_property
    def _marked(self) -> DataFrame:
        """The columns go by number, as Spark takes dots and backticks in a name for syntax."""
        names = self.frame.columns
        frame = self.frame.toDF(*(f"c{at}" for at in range(len(names))))
        own = f"c{names.index(self.id_column)}" if self.id_column in names else None
        frame = frame.select(*(_plain(name, kind).alias(name) for name, kind in frame.dtypes))
        content = [_hashable(name, kind) for name, kind in frame.dtypes if name != own]
        given = sql.btrim(sql.col(own).cast("string"), sql.lit(BLANK)) if own else sql.lit("")
        sizes = (sql.coalesce(sql.octet_length(it.cast("string")), sql.lit(0)) for it in content)
        key = sql.when(given != "", given)
        digest = sql.xxhash64(sql.lit(0), *content)
        return frame.select(
            "*",
            key.alias("key"),
            digest.alias("digest"),
            sql.when(key.isNull(), digest).otherwise(sql.xxhash64(key)).alias("group"),
            sum(sizes, sql.lit(0).cast("long")).alias("bytes"),
        )

    @cached_property
    def _groups(self) -> DataFrame:
        """A row for each conversation. It holds no text."""
        return self._marked.groupBy("group").agg(
            sql.sum(sql.col("digest").cast("decimal(38,0)")).alias("content"),
            sql.count("*").alias("rows"),
            sql.count("key").alias("with_id"),
            sql.sum("bytes").alias("bytes"),
        )


def _plain(name: str, kind: str) -> Column:
    """A variant becomes JSON text, which is read like any cell of JSON."""
    return sql.to_json(name) if kind == "variant" else sql.col(name)


def _hashable(name: str, kind: str) -> Column:
    return sql.to_json(name, {"timeZone": "UTC"}) if "map<" in kind else sql.col(name)
