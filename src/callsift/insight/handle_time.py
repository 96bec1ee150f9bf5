"""How long each conversation took an agent."""

import polars as pl

from callsift.core.corpus import AnyCorpus
from callsift.core.fields import column_for
from callsift.insight.activity import activity
from callsift.insight.estimate import Pace
from callsift.insight.figures import DECIMALS
from callsift.options.costing import CostOptions

_CHANNELS = {
    "chat": r"chat|messag|messenger|whatsapp|sms|text",
    "call": r"voice|phone|call|ivr|audio|video|telef",
    "email": r"mail|ticket|form\b|letter",
}
_WORKING_DAY = 8 * 3600


def handle_time(corpus: AnyCorpus, options: CostOptions, pace: Pace | None = None) -> pl.DataFrame:
    """For each conversation: `minutes`, their `source` and `doubt`, `medium` and `with_bot`."""
    given = pl.col("given_seconds")
    table = _measured(corpus, options)
    untimed = pl.col("seconds").is_null()
    if table["seconds"].has_nulls():
        table = table.hstack((pace or Pace.of(table)).estimates(table))
    else:
        table = table.with_columns(estimate=0.0, doubt=0.0)
    at_once = pl.when(pl.col("medium") == "chat").then(options.concurrency).otherwise(1)
    return table.select(
        "given_seconds",
        "medium",
        "with_bot",
        "only_bot",
        "calibrates",
        minutes=(pl.coalesce("seconds", "estimate") / 60 / at_once).round(DECIMALS),
        source=pl.when(untimed)
        .then(pl.lit("estimated"))
        .when(given.is_null())
        .then(pl.lit("derived"))
        .otherwise(pl.lit("given")),
        doubt=pl.col("doubt") * untimed,
    )


def pace_of(corpus: AnyCorpus, options: CostOptions) -> Pace:
    return Pace.of(_measured(corpus, options))


def time_notes(times: pl.DataFrame, options: CostOptions) -> list[str]:
    """What a user may not expect."""
    given = times["given_seconds"]
    counts = {
        "Conversations with only a bot, which count as no agent time": (
            times["only_bot"] & given.is_null()
        ),
        "Conversations with only a bot, whose handle time in the export is taken as an agent's": (
            times["only_bot"] & (given > 0)
        ),
        "Handle times of over 8 hours in the export, which are taken as work and not as time "
        "open": given > _WORKING_DAY,
    }
    notes = [f"{what}: {rows.sum():,}." for what, rows in counts.items() if rows.any()]
    if options.concurrency > 1 and not (times["medium"] == "chat").any():
        notes.append("--concurrency changes nothing, because no conversation is a chat.")
    return notes


def _measured(corpus: AnyCorpus, options: CostOptions) -> pl.DataFrame:
    given = pl.col("given_seconds")
    table = activity(corpus, 60 * options.idle_minutes).with_columns(
        given_seconds=corpus.conversations["handle_seconds"], medium=_medium(corpus, options)
    )
    only_bot = pl.col("with_bot") & (pl.col("agent_turns") == 0)
    table = table.with_columns(
        pl.when(given.is_finite() & (given >= 0)).then(given),
        active_seconds=pl.when(only_bot).then(0.0).otherwise("active_seconds"),
        only_bot=only_bot,
    ).with_columns(seconds=pl.coalesce(given, "active_seconds"))
    worked = pl.col("agent_turns") + pl.col("customer_turns") > 0
    return table.with_columns(calibrates=(pl.col("seconds") >= 1).fill_null(False) & worked)


def _medium(corpus: AnyCorpus, options: CostOptions) -> pl.Expr:
    column = column_for("channel", corpus.metadata.columns)
    if column is None:
        return pl.lit(options.medium)
    channel = pl.lit(corpus.metadata[column].str.to_lowercase())
    named = (
        pl.when(channel.str.contains(words)).then(pl.lit(medium))
        for medium, words in _CHANNELS.items()
    )
    return pl.coalesce(*named, pl.lit(options.medium))
