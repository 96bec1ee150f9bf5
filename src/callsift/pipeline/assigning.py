"""Labelling a new period with a saved model."""

from __future__ import annotations

from dataclasses import dataclass, replace

import polars as pl

from callsift.analysis import Analysis, cases_of, tables_of
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress
from callsift.insight.trends import period_rows
from callsift.labelling import Run, mask_and_label
from callsift.model import Model
from callsift.options.costing import CostOptions
from callsift.read import Reading
from callsift.revise.emerging import add_emerging
from callsift.revise.periods import Before
from callsift.store import State
from callsift.text.language import conversation_languages, shares_of
from callsift.text.language_names import unseen_notes

_ALONE = "The model came without its result folder, so nothing is compared or shown as emerging."
_LANGUAGE_TURNS = 20_000


@dataclass(frozen=True)
class Earlier:
    """All that is needed of the period before, so that the rest can go before the new is read."""

    figures: pl.DataFrame
    words: Before

    @classmethod
    def of(cls, model: Model, state: State, costing: CostOptions) -> Earlier:
        """Costed as the new period will be."""
        cases = cases_of(model, state)
        if state.outcome and costing == model.costing:
            return cls(state.outcome.period, Before.of(cases))
        try:
            tables = tables_of(replace(model, costing=costing), cases)
        except CallsiftError as error:
            raise CallsiftError(
                f"In the earlier period, which gets the same rates, {error}"
            ) from None
        return cls(period_rows(tables), Before.of(cases))


def assign(model: Model, earlier: Earlier | None, reading: Reading, progress: Progress) -> Analysis:
    progress("Labelling every conversation")
    run = Run.over(reading.corpus, progress, repr((model.encoder.choice, model.encoder.device)))
    corpus, labels = mask_and_label(model.masker, model.method, reading.corpus, run)
    explained = model.with_lasting_ids(model.method.explain(corpus))
    state = State(corpus, labels, explained, earlier.figures if earlier else None)
    revision = model.revision(model.revised(corpus, labels))
    if earlier:
        progress("Looking for emerging reasons")
        add_emerging(revision, earlier.words)
        model = replace(model, steps=revision.steps, earlier_source=model.source)
    spoken = shares_of(conversation_languages(corpus.take(corpus.sample_rows(_LANGUAGE_TURNS, 0))))
    notes = [*reading.notes, *unseen_notes(model.options.get("languages"), spoken)]
    model = model.about(reading.source, [*notes, *([] if earlier else [_ALONE])])
    return Analysis(model, state, progress, cases=revision.cases, checkpoints=run.checkpoints)
