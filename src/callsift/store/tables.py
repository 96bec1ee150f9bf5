"""The tables of a result as files."""

import os
from functools import partial
from pathlib import Path

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.insight import Tables, turns
from callsift.store.folder import Content
from callsift.store.parquet import write_parquet
from callsift.store.spreadsheet_csv import read_text_columns, write_csv

_ASSIGNMENTS = pl.Schema({"conversation_id": str, "reason_id": str, "share": float})
_REASONS = pl.Schema(
    dict.fromkeys(("reason_id", "theme_id", "theme", "name"), str)
    | {"conversations": int, "share": float, "handle_minutes": float, "cost": float}
    | {"key_utterances": str}
)


def table_files(tables: Tables) -> dict[str, Content]:
    named = {name: getattr(tables, name) for name in ("reasons", "assignments", "conversations")}
    return {
        "turns.parquet": partial(write_parquet, tables.turns.batches, turns.SCHEMA),
        **{f"{name}.csv": partial(write_csv, it) for name, it in {**named, **tables.extra}.items()},
    }


def load_tables(directory: str | os.PathLike[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The assignments and the reasons of a result folder, as they were before saving."""
    folder = Path(directory).expanduser()
    return _load(folder / "assignments.csv", _ASSIGNMENTS), _load(folder / "reasons.csv", _REASONS)


def _load(path: Path, schema: pl.Schema) -> pl.DataFrame:
    try:
        table = read_text_columns(path.read_bytes())
        return table.select(pl.col(name).cast(dtype) for name, dtype in schema.items())
    except OSError as error:
        raise CallsiftError(
            f"Cannot read {path}: {error.strerror}. Name a folder that `callsift analyze` wrote."
        ) from error
    except pl.exceptions.PolarsError as error:
        raise CallsiftError(
            f"{path} is not as callsift wrote it: UTF-8 CSV with the columns {', '.join(schema)}. "
            "Restore the file, or repeat the analysis."
        ) from error
