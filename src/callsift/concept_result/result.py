"""The result of `concepts`: its tables, its report and its classifier."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from callsift.concept_result.corrections import corrected
from callsift.concept_result.model import NONE_NAME, ConceptModel
from callsift.core.progress import Progress, quiet
from callsift.core.result import OTHER_ID
from callsift.encode import check_device
from callsift.options.analysis import SavedEncoderOptions
from callsift.report import notebook_frame
from callsift.report.concepts import render_concepts
from callsift.store import load_model_parts, model_files, write_folder
from callsift.store.concepts import concept_files, load_concept_tables


class Concepts:
    """Classes of sentences that mean the same. In a notebook it shows as the report."""

    def __init__(self, model: ConceptModel, rows: pl.DataFrame) -> None:
        self.model = model
        self._rows = rows

    @classmethod
    def load(
        cls,
        directory: str | os.PathLike[str],
        *,
        encoder: Any = None,
        device: str = "auto",
        progress: Progress = quiet,
    ) -> Concepts:
        """Opens a saved result. If its two tables were corrected, the classifier learns that."""
        check_device(SavedEncoderOptions(device=device).device)
        model = ConceptModel.from_parts(load_model_parts(directory), encoder, progress)
        model.encoder.device = device
        return cls(*corrected(model, *load_concept_tables(directory), progress))

    @cached_property
    def concepts(self) -> pl.DataFrame:
        """A row for each concept, largest first, and for `other` if any row has none."""
        listed = pl.DataFrame(
            [(each.id, each.name, "\n".join(each.typical)) for each in self.model.concepts]
            + [(OTHER_ID, NONE_NAME, None)],
            ["concept_id", "name", "typical_sentences"],
            orient="row",
        )
        sizes = self._rows.group_by("concept_id").agg(sentences=pl.len().cast(pl.Int64))
        identifier, size = pl.col("concept_id"), pl.col("sentences")
        return (
            listed.join(sizes, on="concept_id")
            .sort(identifier == OTHER_ID, -size, identifier.str.len_chars(), identifier)
            .select(identifier, "name", size, "typical_sentences")
        )

    @property
    def sentences(self) -> pl.DataFrame:
        """A row for each input row, counted from 1, with its masked text and its concept."""
        return self._rows.select("text", "concept_id").with_row_index("row", 1).cast({"row": int})

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self.model.facts["notes"])

    def save(self, directory: str | os.PathLike[str]) -> Path:
        """Writes the result folder, whole or not at all, and returns its path."""
        files = {
            "report.html": self._page().encode(),
            **concept_files(self.concepts, self.sentences),
            **model_files(self.model.to_parts()),
        }
        return write_folder(directory, files)

    def _page(self) -> str:
        masked = self.model.masker is not None
        return render_concepts(self.concepts, self.sentences, self.model.facts, masked)

    def _repr_html_(self) -> str:
        return notebook_frame(self._page(), "callsift concepts", "allow-scripts")

    def __repr__(self) -> str:
        return f"Concepts(sentences={self._rows.height}, concepts={len(self.model.concepts)})"
