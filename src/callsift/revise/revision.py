"""A labelled corpus while steps are being made for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from callsift.core.arrays import Flags, Ints
from callsift.core.corpus import AnyCorpus
from callsift.core.encoder import Encoder
from callsift.core.result import OTHER, Reason
from callsift.describe import describe_reasons
from callsift.revise.cases import Cases, HeldCases
from callsift.revise.cues import cues_for
from callsift.revise.steps import Step, applied, number, numbers, translated

_DESCRIBED = 100  # conversations of each reason
_READ_WHOLE = 500_000  # turns
_CUED = 2_000  # conversations


@dataclass
class Ids:
    """The highest numbers given out so far. A retired id is never used again."""

    reason: int = 0
    theme: int = 0

    def note(self, reasons: Iterable[Reason]) -> Ids:
        for reason in reasons:
            self.reason = max(self.reason, number(reason.id))
            self.theme = max(self.theme, number(reason.theme_id))
        return self

    def new_reason(self) -> str:
        self.reason += 1
        return f"r{self.reason}"

    def new_theme(self) -> str:
        self.theme += 1
        return f"t{self.theme}"


@dataclass
class Revision:
    _cases: Cases
    reasons: dict[str, Reason]
    steps: list[Step]
    ids: Ids
    encoder: Callable[[], Encoder]  # opened only by the steps that need it
    _waiting: list[Step] = field(default_factory=list)

    @property
    def cases(self) -> Cases:
        """Steps wait until their effect is asked for, so that many take one pass over the turns."""
        self._cases, self._waiting = applied(self._waiting, self._cases), []
        return self._cases

    @property
    def corpus(self) -> AnyCorpus:
        return self._cases.corpus

    @cached_property
    def order(self) -> Ints:
        """The conversations that have turns, in an order that only their content decides."""
        return self.corpus.sample_rows(self.corpus.turn_count, 0)

    def push(self, step: Step) -> None:
        self.reasons = step.catalogue(self.reasons)
        self.steps.append(step)
        self._waiting.append(step)

    def sample(self, size: int, among: Ints | None = None) -> Ints:
        """Up to `size` conversations, all or of those given, drawn by their content."""
        order = self.order
        return (order if among is None else order[np.isin(order, among, kind="table")])[:size]

    def cues(self, sample: HeldCases, taken: Flags) -> list[str]:
        """For a sorter that takes these cases of a sample. A small corpus is read whole."""
        if self.corpus.turn_count <= _READ_WHOLE:
            return []
        members = sample.corpus.take(np.unique(sample.conversations[taken])[:_CUED])
        others = np.setdiff1d(np.arange(len(sample.corpus)), sample.conversations[taken])
        return cues_for(members, sample.corpus.take(others[:_CUED])) if len(others) else []

    def is_named_by_user(self, reason: Reason) -> bool:
        """By an edit, or by the list that the analysis started from."""
        return any(reason.name.casefold() in step.given_names() for step in self.steps)

    def push_sorting(self, step: Step, drafts: Sequence[Reason]) -> None:
        """Pushes a step that fills reasons, once their members can complete their `drafts`.

        A draft without a name gets one. One without a theme joins the theme that most of its
        members come from, or has its own if it is emerging.
        """
        before, after = self.cases, applied([step], self.cases)
        described = []
        staying = replace(step, described=drafts).catalogue(self.reasons)
        taken = {reason.name.casefold() for reason in staying.values()}
        for draft, found in zip(drafts, self._describe(after, drafts), strict=True):
            name = draft.name or unused_name(found.name, draft.id, taken)
            keys = found.key_utterances or draft.key_utterances
            reason = replace(draft, name=name, key_utterances=keys)
            described.append(reason if draft.theme_id else self._with_theme(reason, before, after))
        step = replace(step, described=described)
        self._cases, self.reasons = after, step.catalogue(self.reasons)
        self.steps.append(step)

    def _describe(self, cases: Cases, drafts: Sequence[Reason]) -> list[Reason]:
        # The other reasons are described too, as a name should say what sets its reason apart.
        listed = numbers(dict.fromkeys([*(draft.id for draft in drafts), *self.reasons]))
        chosen = [
            self.sample(_DESCRIBED, cases.conversations[cases.reasons == one]) for one in listed
        ]
        sample = cases.take(self.sample(len(cases), np.concatenate(chosen)))
        places = np.arange(len(listed))
        turn_reasons = translated(sample.labels.turn_reasons, listed, places)
        found = describe_reasons(sample.corpus.turns, turn_reasons, places, self.encoder())
        return found[: len(drafts)]

    def _with_theme(self, reason: Reason, before: Cases, after: Cases) -> Reason:
        origins = before.labels.turn_reasons[after.labels.turn_reasons == number(reason.id)]
        origins = origins[origins != OTHER]
        if reason.status == "emerging" or not len(origins):
            return replace(reason, theme_id=self.ids.new_theme(), theme=reason.name)
        origin = self.reasons[f"r{np.bincount(origins).argmax()}"]
        return replace(reason, theme_id=origin.theme_id, theme=origin.theme)


def unused_name(name: str, reason_id: str, taken: set[str]) -> str:
    name = f"{name} {number(reason_id)}" if name.casefold() in taken else name
    taken.add(name.casefold())
    return name
