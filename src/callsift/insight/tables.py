"""The four tables of a result, computed once for every way of showing them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import polars as pl

from callsift.core.arrays import ranks_in_groups
from callsift.core.result import OTHER_ID
from callsift.insight.explain import explain_sample
from callsift.insight.figures import figures
from callsift.insight.turns import LabelledTurns
from callsift.options.costing import CostOptions

_LAST_OWN_COLUMN = "given_seconds"
_RUN = 100_000  # conversations


@dataclass(frozen=True)
class Whole:
    """Sums over more conversations than one machine holds."""

    conversations: int
    turns: int
    reasons: pl.DataFrame  # these three as `figures.sums` gives them
    themes: pl.DataFrame
    total: pl.DataFrame
    days: pl.DataFrame  # these two as the report's `Breakdown` has `days` and `together`
    pairs: pl.DataFrame


@dataclass(frozen=True)
class Tables:
    """The tables that docs/results.md describes, and notes on what building them changed.

    `parts` is `assignments` with row numbers for ids, and with what `figures` needs. With
    `whole`, `reasons` counts all conversations, and the tables that list them hold a sample.
    """

    reasons: pl.DataFrame
    assignments: pl.DataFrame
    conversations: pl.DataFrame
    turns: LabelledTurns
    parts: pl.DataFrame
    costing: CostOptions
    notes: tuple[str, ...]
    explanations: tuple[tuple[str, str], ...]  # a title, and how that figure was made
    extra: Mapping[str, pl.DataFrame] = field(default_factory=dict)  # each saved as NAME.csv
    whole: Whole | None = None

    @property
    def count(self) -> int:
        """Of the conversations that the figures cover."""
        return self.whole.conversations if self.whole else self.conversations.height

    def standing_for(self, whole: Whole) -> Tables:
        """As the tables of a sample, with the figures of all that it was drawn from."""
        ids = self.turns.reason_ids
        catalogue = ids.to_frame().join(self.reasons, on="reason_id", maintain_order="left")
        numbers = figures(whole.reasons, ids, whole.conversations, self.costing)
        reasons = reason_table(catalogue.drop(numbers.columns), numbers)
        told = explain_sample(self.explanations, self.count, whole.conversations, self.costing)
        notes = tuple(f"In the sample: {note}" for note in self.notes)
        return replace(self, reasons=reasons, whole=whole, explanations=told, notes=notes)

    @property
    def metadata_columns(self) -> list[str]:
        """The columns of `conversations` that hold the export's other fields."""
        columns = self.conversations.columns
        return columns[columns.index(_LAST_OWN_COLUMN) + 1 :]

    def part_runs(self) -> Iterator[pl.DataFrame]:
        """`parts` in runs of whole conversations, for work that takes much memory for each row."""
        firsts = pl.int_range(0, self.conversations.height, _RUN, dtype=pl.UInt32, eager=True)
        cuts = [*self.parts["conversation"].search_sorted(firsts), self.parts.height]
        return (self.parts[first:end] for first, end in pairwise(cuts))

    def cases(self, most: int) -> pl.DataFrame:
        """The turns of up to so many cases of each reason, drawn by content alone.

        A case is a conversation's part in one reason. `own` says which turns are in it, and `draw`
        numbers the cases of each reason.
        """
        lots = self.turns.corpus.lots(0, self.conversations["handle_minutes"])
        parts = self.parts.select("conversation", "minutes", wanted="reason_id")
        reasons = parts["wanted"].cast(pl.Enum(self.turns.reason_ids)).to_physical().to_numpy()
        draws = ranks_in_groups(reasons, lots[parts["conversation"]])
        chosen = (
            parts.with_columns(draw=draws)
            .filter(pl.col("draw") < most, pl.col("wanted") != OTHER_ID)
            .sort("wanted", "draw")
        )
        turns = self.turns.take(chosen["conversation"].to_numpy().astype(np.int64))
        told = chosen[turns["place"]]
        own = turns["reason_id"] == told["wanted"]
        return turns.rename({"place": "case"}).with_columns(*told["minutes", "draw"], own=own)


def reason_table(catalogue: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    first = ("conversations", "share", "handle_minutes", "cost")
    return catalogue.select(
        pl.exclude("key_utterances", "status"),
        *numbers.select(first),
        "key_utterances",
        *numbers.drop(first),
        "status",
    ).sort("conversations", "share", descending=True, maintain_order=True)
