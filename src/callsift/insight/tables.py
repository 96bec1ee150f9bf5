"""The four tables of a result, computed once for every way of showing them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import polars as pl

from callsift.core.arrays import ranks_in_groups
from callsift.core.corpus import AnyCorpus
from callsift.core.result import OTHER_ID, Labels, Reason
from callsift.insight.estimate import Pace
from callsift.insight.explain import explain_costing, explain_sample
from callsift.insight.figures import DECIMALS, SHARE_DECIMALS, SOURCES, figures, sums
from callsift.insight.handle_time import handle_time, time_notes
from callsift.insight.rates import hourly_rates, unused_rates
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
        reasons = _reason_table(catalogue.drop(numbers.columns), numbers)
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


def build_tables(
    corpus: AnyCorpus,
    labels: Labels,
    reasons: Sequence[Reason],
    costing: CostOptions,
    pace: Pace | None = None,
) -> Tables:
    """Times are estimated at the `pace`, or else at the one that this corpus shows."""
    catalogue, ids = _catalogue(reasons), corpus.conversations["id"]
    times = handle_time(corpus, costing, pace)
    cost = (times["minutes"] / 60 * hourly_rates(corpus, costing)).round(DECIMALS)
    owners = labels.shares["conversation"]
    # `other` is the catalogue's last row, which is where its position of -1 points.
    positions = labels.shares["reason"].cast(pl.Int32) % catalogue.height
    source = pl.col("source").cast(pl.Enum(SOURCES))
    parts = times.select("minutes", source, "doubt", cost=cost)[owners].with_columns(
        reason_id=catalogue["reason_id"].gather(positions),
        conversation=owners,
        share=labels.shares["share"].cast(pl.Float64),
    )
    conversations = _main_and_further_reasons(catalogue, owners, positions, ids).with_columns(
        confidence=pl.Series(labels.confidence, dtype=pl.Float64).round(DECIMALS),
        handle_minutes=times["minutes"],
        date=corpus.conversations["date"],
        handle_source=times["source"],
        cost=cost,
        given_seconds=times["given_seconds"],
    )
    renamed = _free_names(corpus.metadata.columns, conversations.columns)
    numbers = figures(sums(parts, "reason_id"), catalogue["reason_id"], len(corpus), costing)
    return Tables(
        reasons=_reason_table(catalogue, numbers),
        assignments=parts.select(
            ids.gather(owners).alias("conversation_id"),
            "reason_id",
            pl.col("share").round(SHARE_DECIMALS),
        ),
        conversations=conversations.hstack(corpus.metadata.rename(renamed).get_columns()),
        turns=LabelledTurns(corpus, labels.turn_reasons, catalogue["reason_id"]),
        parts=parts,
        costing=costing,
        notes=(
            *(f"The column {old!r} is kept as {new!r}." for old, new in renamed.items()),
            *time_notes(times, costing),
            *unused_rates(corpus, costing),
        ),
        explanations=explain_costing(times, costing),
    )


def _catalogue(reasons: Sequence[Reason]) -> pl.DataFrame:
    rows = [
        (
            reason.id,
            reason.theme_id,
            reason.theme,
            reason.name,
            "\n".join(" ".join(text.split()) for text in reason.key_utterances) or None,
            reason.status,
        )
        for reason in (*reasons, Reason(OTHER_ID, "Other", OTHER_ID, "Other", ()))
    ]
    columns = ("reason_id", "theme_id", "theme", "name", "key_utterances", "status")
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")


def _reason_table(catalogue: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    first = ("conversations", "share", "handle_minutes", "cost")
    return catalogue.select(
        pl.exclude("key_utterances", "status"),
        *numbers.select(first),
        "key_utterances",
        *numbers.drop(first),
        "status",
    ).sort("conversations", "share", descending=True, maintain_order=True)


def _main_and_further_reasons(
    catalogue: pl.DataFrame, owners: pl.Series, positions: pl.Series, ids: pl.Series
) -> pl.DataFrame:
    is_main = owners.diff().ne_missing(0)
    further = (
        pl.DataFrame({"owner": owners, "name": catalogue["name"].gather(positions)})
        .filter(~is_main)
        .group_by("owner", maintain_order=True)
        .agg(pl.col("name").str.join("; "))
    )
    return catalogue.select("reason_id", "name", "theme")[positions.filter(is_main)].select(
        ids.alias("conversation_id"),
        "reason_id",
        reason="name",
        theme="theme",
        further_reasons=ids.clear(len(ids)).scatter(further["owner"], further["name"]),
    )


def _free_names(metadata: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """New names for the metadata columns that a spreadsheet or database would take for ours."""
    taken = {name.casefold() for name in (*metadata, *ours)}
    renamed = {}
    for name in metadata:
        if name.casefold() in ours:
            free = name
            while free.casefold() in taken:
                free = f"metadata_{free}"
            taken.add(free.casefold())
            renamed[name] = free
    return renamed
