"""Tables on their way between Polars and Spark."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, types

_TYPES: Mapping[type, tuple[types.DataType, pa.DataType]] = {
    pl.String: (types.StringType(), pa.string()),
    pl.Int64: (types.LongType(), pa.int64()),
    pl.Float64: (types.DoubleType(), pa.float64()),
    pl.Decimal: (types.DecimalType(38, 0), pa.decimal128(38, 0)),
    pl.Datetime: (types.TimestampType(), pa.timestamp("us", "UTC")),
}


def as_polars(table: pa.Table) -> pl.DataFrame:
    """Spark marks its moments with the session's zone, in spellings that only Java knows."""
    return pl.DataFrame(table.cast(pa.schema(_in_utc(pa.struct(table.schema)))))


def _in_utc(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct((field.name, _in_utc(field.type)) for field in kind)
    if pa.types.is_map(kind):
        return pa.map_(_in_utc(kind.key_type), _in_utc(kind.item_type))
    if pa.types.is_list(kind):
        return pa.list_(_in_utc(kind.value_type))
    return pa.timestamp("us", "UTC") if pa.types.is_timestamp(kind) else kind


def as_spark(session: SparkSession, table: pl.DataFrame) -> DataFrame:
    return session.createDataFrame(table.rows(), _struct(table.schema))


def shared_schema(schemas: Mapping[str, pl.Schema]) -> tuple[types.StructType, pa.Schema]:
    """For several tables from one pass: a column for each, and in a row only one is not null."""
    spark, arrow = types.StructType(), []
    for name, schema in schemas.items():
        numbered = {f"c{at}": kind for at, kind in enumerate(schema.values())}
        spark.add(name, _struct(numbered))
        arrow.append((name, pa.struct((it, _TYPES[type(numbered[it])][1]) for it in numbered)))
    return spark, pa.schema(arrow)


def _struct(schema: Mapping[str, pl.DataType]) -> types.StructType:
    return types.StructType([types.StructField(it, _TYPES[type(schema[it])][0]) for it in schema])


def tagged(name: str, table: pl.DataFrame, shared: pa.Schema) -> Iterator[pa.RecordBatch]:
    own = pa.schema(shared.field(name).type)
    for batch in table.to_arrow().rename_columns(own.names).cast(own).to_batches():
        columns = [
            batch.to_struct_array() if it.name == name else pa.nulls(len(batch), it.type)
            for it in shared
        ]
        yield pa.RecordBatch.from_arrays(columns, schema=shared)


def untagged(frame: DataFrame, name: str, schema: pl.Schema) -> DataFrame:
    return frame.where(frame[name].isNotNull()).select(f"{name}.*").toDF(*schema)


def runs(batches: Iterable[pa.RecordBatch], column: str) -> Iterator[pa.Table]:
    """Each run of rows with one value in a sorted column, wherever Spark has cut them."""
    for _, pieces in groupby(_cut(batches, column), lambda piece: piece[column][0].as_py()):
        yield pa.Table.from_batches(list(pieces))


def _cut(batches: Iterable[pa.RecordBatch], column: str) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        _, starts, lengths = np.unique(batch[column], return_index=True, return_counts=True)
        yield from map(batch.slice, starts.tolist(), lengths.tolist())
