"""Parquet written a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

ROW_GROUP = 100_000


def write_parquet(
    batches: Callable[[], Iterable[pl.DataFrame]], schema: pl.Schema, file: BinaryIO
) -> None:
    def source(*_: object) -> Iterator[pl.DataFrame]:
        yield from batches()

    try:
        register_io_source(source, schema=schema).sink_parquet(
            file, compression_level=1, statistics=False, row_group_size=ROW_GROUP
        )
    except pl.exceptions.ComputeError as error:
        # Polars reports a full disk as a fault in the format.
        if cause := str(error).partition("IO error: ")[2]:
            raise OSError(cause) from error
        raise


def write_frame(frame: pl.DataFrame, file: BinaryIO) -> None:
    write_parquet(lambda: frame.iter_slices(ROW_GROUP), frame.schema, file)
