"""The tables that only the report needs: reasons over time, and reasons that occur together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from callsift.insight import Tables, theme_table, totals

# Amounts are added as whole numbers of these parts, so that no digit depends on row order.
PARTS = {"share": 10**6, "handle_minutes": 10**4, "cost": 10**4}
_AMOUNTS = ("handle_minutes", "cost")
_UNITS = (("day", "1d", 21), ("week", "1w", 30), ("month", "1mo", 60))  # up to so many of them
_YEARS = ("year", "1y")
_MOST_PERIODS = 100


@dataclass(frozen=True)
class Breakdown:
    tables: Tables

    @cached_property
    def _unit(self) -> tuple[str, str]:
        # Only periods with conversations count, so that one stray date changes nothing.
        days = self.days["day"].unique()
        fitting = (unit for unit in _UNITS if days.dt.truncate(unit[1]).n_unique() <= unit[2])
        return next(fitting, _YEARS)[:2]

    @property
    def unit(self) -> str:
        """The length of a period: day, week, month or year."""
        return self._unit[0]

    @cached_property
    def rows(self) -> pl.DataFrame:
        """A row for each reason of each conversation, with its `PARTS` of the amounts.

        `conversation` and `reason` are row numbers in their tables. It is sorted by the first.
        """
        parts = self.tables.parts
        days = self.tables.conversations["date"].dt.date().gather(parts["conversation"])
        share = pl.col("share")
        amounts = (share, share * pl.col("minutes"), share * pl.col("cost"))
        return parts.select(
            "conversation",
            "source",
            *(
                (amount * count).round().cast(pl.Int64).alias(name)
                for amount, (name, count) in zip(amounts, PARTS.items(), strict=True)
            ),
            reason=self._place("reason_id"),
            day=days,
        )

    @cached_property
    def themes(self) -> pl.DataFrame:
        return theme_table(self.tables)

    @cached_property
    def total(self) -> dict[str, Any]:
        return totals(self.tables)

    @property
    def period(self) -> pl.Expr:
        """The first day of the period that a `day` is in."""
        return pl.col("day").dt.truncate(self._unit[1]).alias("period")

    @cached_property
    def days(self) -> pl.DataFrame:
        """Sums for each day and reason. `firsts` counts each conversation under one reason only."""
        if self.tables.whole:
            return self.tables.whole.days
        ids = pl.lit(self.tables.reasons["reason_id"])
        return (
            self.rows.with_columns(firsts=pl.col("conversation").diff().ne_missing(0))
            .group_by("day", "reason")
            .agg(pl.col("firsts").sum(), *map(_sum, _AMOUNTS), conversations=pl.len())
            .drop_nulls("day")
            .select("day", ids.gather(pl.col("reason")), pl.exclude("day", "reason"))
        )

    @cached_property
    def together(self) -> pl.DataFrame:
        """How many conversations have both of two reasons, in no order."""
        if self.tables.whole:
            return self.tables.whole.pairs
        runs = (run.select("conversation", "reason_id") for run in self.tables.part_runs())
        counts = pl.concat(
            rows.join(rows.rename({"reason_id": "with_reason_id"}), on="conversation")
            .filter(pl.col("reason_id") < pl.col("with_reason_id"))
            .group_by("reason_id", "with_reason_id")
            .len("conversations")
            for rows in runs
        )
        return counts.group_by("reason_id", "with_reason_id").sum()

    @cached_property
    def timeline(self) -> pl.DataFrame:
        """A row for each period. One that the export's dates cut into is partial."""
        days, sums = self.days["day"], self._sums("firsts", "period")
        if (
            sums.height > 1
            and (full := sums.upsample("period", every=self._unit[1])).height <= _MOST_PERIODS
        ):
            sums = full.fill_null(0)
        end = pl.col("period").dt.offset_by(self._unit[1]).dt.offset_by("-1d")
        partial = (pl.col("period") < pl.lit(days.min())) | (end > pl.lit(days.max()))
        return sums.select(
            "period", end.alias("last_day"), partial.alias("partial"), pl.exclude("period")
        )

    @cached_property
    def trend(self) -> pl.DataFrame:
        """Each reason in each period."""
        return self._sums("conversations", "period", "reason", "reason_id").drop("reason")

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """How many conversations have both of two reasons, commonest pair first."""
        turned = self.together.rename(
            {"reason_id": "with_reason_id", "with_reason_id": "reason_id"}
        )
        first, second = self._place("reason_id"), self._place("with_reason_id")
        return (
            pl.concat([self.together, turned], how="diagonal")
            .filter(first < second)
            .sort("conversations", first, second, descending=[True, False, False])
        )

    def _place(self, column: str) -> pl.Expr:
        ids = self.tables.reasons["reason_id"]
        return pl.col(column).replace_strict(ids, range(len(ids)), return_dtype=pl.UInt32)

    def _sums(self, counted: str, *keys: str) -> pl.DataFrame:
        amounts = (_sum(name) / PARTS[name] for name in _AMOUNTS)
        return (
            self.days.with_columns(self.period, reason=self._place("reason_id"))
            .group_by(keys)
            .agg(pl.col(counted).sum().alias("conversations"), *amounts)
            .sort(keys)
        )


def _sum(name: str) -> pl.Expr:
    return pl.when(pl.col(name).count() > 0).then(pl.col(name).sum())
