"""The saved model: a masker, a fitted method, and the steps that revise its labels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.core.result import OTHER, OTHER_ID, Labels, Reason
from callsift.encode import LateEncoder
from callsift.labelling import label, mask
from callsift.options.automation import AutomationOptions
from callsift.options.costing import CostOptions
from callsift.privacy import Masker, without_contacts
from callsift.read import read
from callsift.reasons import METHODS, Explanation, ReasonModel
from callsift.revise.cases import Cases
from callsift.revise.revision import Ids, Revision
from callsift.revise.steps import (
    ARRAY_PREFIX,
    Step,
    applied,
    numbers,
    renumbered_labels,
    steps_from_parts,
    steps_to_parts,
)
from callsift.store import ModelParts


class Assignment(NamedTuple):
    """One reason of a conversation."""

    reason_id: str
    name: str
    share: float


@dataclass(frozen=True, repr=False)
class Model:
    """Labels conversations as the analysis that saved it did, edits included."""

    options: Mapping[str, Any]  # of the fit
    masker: Masker | None
    method: ReasonModel
    encoder: LateEncoder
    found: Sequence[Reason]  # the method's reasons, in its order
    ids: Ids  # those given out before, by the results that this one descends from
    costing: CostOptions
    automation: AutomationOptions
    source: str = ""
    notes: Sequence[str] = ()
    steps: Sequence[Step] = ()
    settled: int = 0  # how many of the steps came with the result, and so cannot be undone
    earlier_source: str = ""

    @cached_property
    def reasons(self) -> dict[str, Reason]:
        """The present reasons by id."""
        reasons = {reason.id: reason for reason in self.found}
        for step in self.steps:
            reasons = step.catalogue(reasons)
        return reasons

    @property
    def edits(self) -> list[Mapping[str, Any]]:
        return [step.edit for step in self.steps if step.edit]

    def label(self, conversation: Any) -> list[Assignment]:
        """The reasons of one conversation, largest share first.

        It is a dict with `turns`, a list of turns, or one message from a customer.
        """
        if isinstance(conversation, str):
            conversation = [{"speaker": "customer", "text": conversation}]
        record = conversation if isinstance(conversation, Mapping) else {"turns": conversation}
        if not isinstance(record.get("turns"), list | tuple):
            raise CallsiftError("`label` takes a message, a list of turns or a dict with `turns`.")
        corpus = mask(self.masker, read([record]).corpus)
        shares = self.revised(corpus, self.fitted_labels(corpus)).labels.shares
        if shares["reason"][0] == OTHER:
            return [Assignment(OTHER_ID, "Other", 1.0)]
        found = [(self.reasons[f"r{number}"], share) for _, number, share in shares.iter_rows()]
        return [Assignment(reason.id, reason.name, share) for reason, share in found]

    def about(self, source: str, notes: Sequence[str]) -> Model:
        """For the result of this export. A file can be named after a customer's email or phone."""
        source, *notes = map(without_contacts if self.masker else str, (source, *notes))
        return replace(self, source=source, notes=notes, settled=len(self.steps))

    def mask(self, corpus: Corpus) -> Corpus:
        """One of many batches: on this thread, and with the word lists kept for the next."""
        return self.masker.mask(corpus) if self.masker else corpus

    def fitted_labels(self, corpus: AnyCorpus) -> Labels:
        """The method's own labels of masked conversations."""
        return label(self.method, corpus)

    def fitted_cases(self, corpus: AnyCorpus, fitted: Labels) -> Cases:
        """The same labels with each reason as the number in its id."""
        lasting = numbers(reason.id for reason in self.found)
        return Cases(corpus, renumbered_labels(fitted, np.arange(len(lasting)), lasting))

    def revised(self, corpus: AnyCorpus, fitted: Labels) -> Cases:
        return applied(self.steps, self.fitted_cases(corpus, fitted))

    def revision(self, cases: Cases) -> Revision:
        """Of cases that are `revised` already."""
        return Revision(cases, self.reasons, list(self.steps), self.fresh_ids(), self.encoder.any)

    def fresh_ids(self) -> Ids:
        described = (reason for step in self.steps for reason in step.described)
        return replace(self.ids).note(self.found).note(described)

    def with_lasting_ids(self, explained: Explanation) -> dict[str, pl.DataFrame]:
        """A method's tables, which number the reasons by their place."""
        ids = {f"r{at + 1}": reason.id for at, reason in enumerate(self.found)}
        return {
            name: table.rename(ids, strict=False).with_columns(pl.col("^reason_id$").replace(ids))
            for name, table in explained.tables.items()
        }

    def to_parts(self) -> ModelParts:
        fitted, arrays = self.method.to_parts()
        steps, step_arrays = steps_to_parts(self.steps)
        settings = {
            "options": dict(self.options),
            "source": self.source,
            "notes": list(self.notes),
            "masker": self.masker.to_json() if self.masker else None,
            "reasons": [asdict(reason) for reason in self.found],
            "fitted": fitted,
            "ids": asdict(self.ids),
            "costing": asdict(self.costing),
            "automation": asdict(self.automation),
            "steps": steps,
            "settled": self.settled,
            "earlier_source": self.earlier_source,
        }
        return ModelParts(settings, arrays | step_arrays)

    @classmethod
    def from_parts(
        cls, parts: ModelParts, encoder: Any = None, progress: Progress = quiet
    ) -> Model:
        """Format 1 has none of the settings that are read with a default."""
        saved = parts.settings
        if "reasons" not in saved:
            raise CallsiftError("This folder holds concepts, not reasons. Use `callsift classify`.")
        named = saved["options"]["encoder"]
        late = LateEncoder(named if encoder is None else encoder, progress, encoder is None)
        own = {
            name: array for name, array in parts.arrays.items() if not name.startswith(ARRAY_PREFIX)
        }
        return cls(
            saved["options"],
            Masker.from_json(saved["masker"]) if saved["masker"] else None,
            METHODS[saved["options"]["method"]].load(saved["fitted"], own, late),
            late,
            [Reason.from_json(reason) for reason in saved["reasons"]],
            Ids(**saved.get("ids", {})),
            CostOptions(**saved.get("costing", {})),
            AutomationOptions(**saved.get("automation", {})),
            saved["source"],
            saved["notes"],
            steps_from_parts(saved.get("steps", []), parts.arrays),
            saved.get("settled", 0),
            saved.get("earlier_source", ""),
        )

    def __repr__(self) -> str:
        return f"Model(method={self.options['method']!r}, reasons={len(self.reasons)})"
