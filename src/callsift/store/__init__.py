"""Keeping a result on disk and reading it back."""

from callsift.store.folder import check_destination, write_folder
from callsift.store.model import ModelParts, load_model_parts, model_files
from callsift.store.tables import load_tables, table_files

__all__ = [
    "ModelParts",
    "check_destination",
    "load_model_parts",
    "load_tables",
    "model_files",
    "table_files",
    "write_folder",
]
