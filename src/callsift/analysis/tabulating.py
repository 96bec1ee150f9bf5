"""From a model and its state to the tables of a result."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl

from callsift.concept import cases_for_concepts, reason_concepts
from callsift.core.fields import column_for
from callsift.insight import Tables, build_tables, cases_wanted, trends, with_automation
from callsift.insight.codes import code_counts, codes_table
from callsift.insight.estimate import Pace
from callsift.model import Model
from callsift.revise.cases import Cases
from callsift.revise.steps import numbers, renumbered_labels
from callsift.store import (
    State,
)

_MOST_CODES = 2_000  # more are free text


def cases_of(model: Model, state: State) -> Cases:
    """After the model's steps. The state's outcome, if it has one, must be that of these steps."""
    if state.outcome and state.outcome.revised:
        return Cases(state.corpus, state.outcome.revised)
    return model.revised(state.corpus, state.fitted)


def tables_of(model: Model, cases: Cases, pace: Pace | None = None) -> Tables:
    labels = renumbered_labels(cases.labels, numbers(model.reasons), np.arange(len(model.reasons)))
    return build_tables(cases.corpus, labels, list(model.reasons.values()), model.costing, pace)


def with_details(model: Model, state: State, tables: Tables) -> Tables:
    """Adds the further tables that say what lies within each reason."""
    drawn = tables.cases(max(cases_wanted(tables), cases_for_concepts(tables.reasons.height)))
    with ThreadPoolExecutor(1) as pool:
        own = drawn.filter("own")
        concepts = pool.submit(reason_concepts, own, tables.reasons, model.encoder.any())
        tables = with_automation(tables, drawn, model.automation)
    extra = {**tables.extra, "reason_concepts": concepts.result(), **state.method_tables}
    return replace(tables, extra=extra)


def codes_column(model: Model, metadata: pl.DataFrame) -> str | None:
    column = model.options.get("codes") or column_for("wrap_up", metadata.columns)
    if column in metadata.columns and 0 < metadata[column].drop_nulls().n_unique() <= _MOST_CODES:
        return column
    return None


def comparisons(
    model: Model, state: State, tables: Tables, after: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    """With the team's own codes, and with the period before. `after` is this period's rows."""
    found, metadata = {}, state.corpus.metadata
    if column := codes_column(model, metadata):
        found["codes"] = codes_table(code_counts(tables, metadata[column]))
    if (before := state.earlier) is not None:
        redrawn = set[str]()
        for step in model.steps[model.settled :]:
            before = trends.rehomed(before, step.retired) if step.retired else before
            # The earlier words are not at hand, so what was split or added has no earlier figure.
            redrawn |= {reason.id for reason in step.described if step.sorter}
            redrawn |= {home for key, home in step.retired.items() if key in redrawn}
        found["periods"] = trends.periods(before, after, (model.earlier_source, model.source))
        found["changes"] = trends.changes(before, after, tables.reasons["reason_id"], redrawn)
    return found
