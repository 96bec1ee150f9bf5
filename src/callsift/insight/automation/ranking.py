"""Reasons ranked by the time that a bot could save."""

from dataclasses import replace

import polars as pl
from threadpoolctl import threadpool_limits

from callsift.core.result import OTHER_ID
from callsift.insight.automation import evidence
from callsift.insight.automation.cases import timed_cases
from callsift.insight.automation.factors import FACTORS, Factor
from callsift.insight.automation.procedures import procedures
from callsift.insight.figures import DECIMALS, yearly_scale
from callsift.insight.tables import Tables
from callsift.options.automation import AutomationOptions

_FACTOR_DECIMALS = 3
_PROCEDURES = (
    "Agents' sentences are grouped by their words and by the answers they draw, in a sample of up "
    "to 100 conversations for each reason. A group found in at least a fifth of them is a step, "
    "shown by a real sentence. Its time is the median, with the customer's answer. Greetings and "
    "closings are left out, and a step with a low share is often a branch."
)


def with_automation(tables: Tables, cases: pl.DataFrame, options: AutomationOptions) -> Tables:
    """Adds the tables `automation` and `procedures`, from `cases_wanted` of `Tables.cases`."""
    turns = timed_cases(tables, cases)
    with threadpool_limits(1, "blas"):  # the matrices are small, and the result must not vary
        steps, uniformity = procedures(turns)
    table = tables.reasons.filter(pl.col("reason_id") != OTHER_ID, pl.col("conversations") > 0)
    repeats = evidence.repeat_rate(tables, options.repeat_days)
    for values in (
        uniformity,
        evidence.request_variety(turns),
        evidence.transfer_rate(tables, turns),
        repeats.clear() if tables.whole else repeats,  # a sample seldom has both contacts
        evidence.csat(tables),
    ):
        table = table.join(values, on="reason_id", how="left", maintain_order="left")
    table = table.with_columns(pl.col(factor.column).round(_FACTOR_DECIMALS) for factor in FACTORS)
    ranked = _ranked(table, options, yearly_scale(tables.count, tables.costing))
    steps = ranked.select("reason_id").join(steps, on="reason_id", maintain_order="left_right")
    told = ("Ranking", _explained(ranked, options)), ("Procedures", _PROCEDURES)
    return replace(
        tables,
        extra={**tables.extra, "automation": ranked, "procedures": steps},
        explanations=(*tables.explanations, *told),
    )


def _ranked(table: pl.DataFrame, options: AutomationOptions, year: pl.Expr) -> pl.DataFrame:
    automatable = pl.lit(options.best_case)
    for factor in FACTORS:
        automatable *= 1 - getattr(options, factor.weight) * _shortfall(factor)

    def saved(column: str) -> pl.Expr:
        return (pl.col(column) * pl.col("automatable")).round(DECIMALS)

    return (
        table.with_columns(automatable=automatable.round(_FACTOR_DECIMALS))
        .sort(saved("handle_minutes"), descending=True, maintain_order=True)
        .select(
            "reason_id",
            pl.int_range(1, pl.len() + 1).alias("rank"),
            saved("handle_minutes").alias("minutes_saved"),
            saved("cost").alias("cost_saved"),
            "automatable",
            *(factor.column for factor in FACTORS),
            minutes_saved_low=saved("handle_minutes_low"),
            minutes_saved_high=saved("handle_minutes_high"),
            yearly_hours_saved=(saved("handle_minutes") * year / 60).round(2),
            yearly_cost_saved=(saved("cost") * year).round(2),
        )
    )


def _shortfall(factor: Factor) -> pl.Expr:
    """From 0 at best to 1. A reason without a value is taken to be like the others."""
    value = pl.col(factor.column)
    shortfall = 1 - value if factor.helps else value
    return pl.coalesce(shortfall, shortfall.median(), factor.unknown)


def _explained(ranked: pl.DataFrame, options: AutomationOptions) -> str:
    most = "; ".join(f"{it.title.lower()} {getattr(options, it.weight):.0%}" for it in FACTORS)
    text = (
        "The time a bot could save is an estimate, from assumptions and not from a trial. It is "
        f"the reason's handle time, times {options.best_case:.0%} for an ideal case, less a part "
        f"for each factor that falls short. The most that each can take away is: {most}. Repeat "
        f"contact means within {options.repeat_days:g} days. The interval covers the handle time, "
        "not these assumptions, each of which is an option."
    )
    if missing := [it.title.lower() for it in FACTORS if not ranked[it.column].count()]:
        text += f" The export has no evidence on: {'; '.join(missing)}."
    return text
