"""From labelled conversations to the four tables."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from callsift.core.arrays import places_in_runs
from callsift.core.corpus import AnyCorpus
from callsift.core.result import OTHER_ID, Labels, Reason
from callsift.insight.estimate import Pace
from callsift.insight.explain import explain_costing
from callsift.insight.figures import DECIMALS, SHARE_DECIMALS, SOURCES, figures, sums
from callsift.insight.handle_time import handle_time, time_notes
from callsift.insight.rates import hourly_rates, unused_rates
from callsift.insight.tables import Tables, reason_table
from callsift.insight.turns import LabelledTurns
from callsift.options.costing import CostOptions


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
        reasons=reason_table(catalogue, numbers),
        assignments=parts.select(
            ids.gather(owners).alias("conversation_id"),
            "reason_id",
            pl.col("share").round(SHARE_DECIMALS),
        ),
        conversations=conversations.hstack(corpus.metadata.rename(renamed).get_columns()),
        turns=LabelledTurns(
            corpus,
            labels.turn_reasons.astype(np.min_scalar_type(-catalogue.height)),
            catalogue["reason_id"],
        ),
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


def _main_and_further_reasons(
    catalogue: pl.DataFrame, owners: pl.Series, positions: pl.Series, ids: pl.Series
) -> pl.DataFrame:
    is_main = owners.diff().ne_missing(0)
    named = pl.DataFrame({"owner": owners, "position": positions}).filter(~is_main)
    named = named.with_columns(catalogue["name"].gather(named["position"]))
    further = ids.clear(len(ids))
    # Place by place, as joining within groups takes several times the memory.
    places = places_in_runs(named["owner"].to_numpy())
    for place in range(places.max(initial=-1) + 1):
        rows = named.filter(places == place)
        names = further.gather(rows["owner"]) + "; " + rows["name"] if place else rows["name"]
        further = further.scatter(rows["owner"], names)
    return catalogue.select("reason_id", "name", "theme")[positions.filter(is_main)].select(
        ids.alias("conversation_id"),
        "reason_id",
        reason="name",
        theme="theme",
        further_reasons=further,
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
