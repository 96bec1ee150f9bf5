"""The masked turns with their reasons, as a result shows them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.core.corpus import AnyCorpus, Corpus

SCHEMA = pl.Schema(
    dict.fromkeys(("conversation_id", "speaker", "text"), str)
    | {"start": float, "end": float, "reason_id": str}
)
_BATCH_TURNS = 100_000


@dataclass(frozen=True)
class LabelledTurns:
    """Each turn's reason is a position in `reason_ids`. Tables are made only when asked for."""

    corpus: AnyCorpus
    reasons: Ints
    reason_ids: pl.Series

    def take(self, rows: Ints) -> pl.DataFrame:
        """The turns of these conversations. `place` says which of the rows each belongs to."""
        sample = self.corpus.take(rows)
        table = self._table(sample, self.reasons[self.corpus.turn_rows(rows)])
        return table.with_columns(place=sample.owners)

    def batches(self) -> Iterator[pl.DataFrame]:
        first = 0
        for batch in self.corpus.batches(_BATCH_TURNS):
            yield self._table(batch, self.reasons[first : first + batch.turn_count])
            first += batch.turn_count

    def _table(self, batch: Corpus, reasons: Ints) -> pl.DataFrame:
        return batch.turns.select(
            batch.conversations["id"].gather(batch.turns["conversation"]).alias("conversation_id"),
            pl.col("speaker").cast(pl.String),
            "text",
            "start",
            "end",
            self.reason_ids.gather(reasons.astype(np.int32)),
        )
