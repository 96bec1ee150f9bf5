"""Frozen changes to a fit's labels. Here a reason is the number in its id, so `r7` is 7."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.arrays import Ints
from callsift.core.corpus import AnyCorpus, Corpus, joined_texts
from callsift.core.result import OTHER, OTHER_ID, Labels, Reason
from callsift.core.threads import in_order
from callsift.revise.cases import Cases, HeldCases
from callsift.revise.cues import has_cue
from callsift.revise.sorter import Sorter

ARRAY_PREFIX = "step."
_CLEARLY = 0.4  # a sorter that must choose takes a case out of `other` only from this score
_BATCH_TURNS, _BATCHES_AT_ONCE = 40_000, 4


def number(reason_id: str) -> int:
    return OTHER if reason_id == OTHER_ID else int(reason_id[1:])


def numbers(reason_ids: Iterable[str]) -> NDArray[np.int32]:
    return np.array([number(reason_id) for reason_id in reason_ids], np.int32)


def translated(values: Ints, old: Ints, new: Ints) -> NDArray[np.int32]:
    """`values` with each of `old` replaced by its partner in `new`."""
    table = np.arange(max(values.max(initial=0), old.max(initial=0)) + 2, dtype=np.int32)
    table[OTHER] = OTHER
    table[old] = new
    result: NDArray[np.int32] = table[values]
    return result


def renumbered_labels(labels: Labels, old: Ints, new: Ints) -> Labels:
    if np.array_equal(old, new):
        return labels
    reasons = translated(labels.shares["reason"].to_numpy(), old, new)
    turn_reasons = translated(labels.turn_reasons, old, new)
    return Labels(turn_reasons, labels.shares.with_columns(reason=reasons), labels.confidence)


def _digests(corpus: Corpus) -> list[str]:
    """Another export can use the same id for another conversation, so the words count too."""
    words = joined_texts("\n" + corpus.turns["text"], corpus.owners, len(corpus), "")
    scripts = (corpus.conversations["id"] + words).cast(pl.Binary)
    return [hashlib.blake2b(script, digest_size=8).hexdigest() for script in scripts]


def moves(corpus: AnyCorpus, targets: Mapping[int, str]) -> dict[str, tuple[int, str]]:
    """A step's `moved`, from the reason for each of some rows."""
    chosen = corpus.take(np.array(list(targets), np.int64))
    homes = zip(chosen.sizes.tolist(), targets.values(), strict=True)
    return dict(sorted(zip(_digests(chosen), homes, strict=True)))


@dataclass(frozen=True)
class Step:
    """One change. Its parts take effect in the order of the fields."""

    described: Sequence[Reason] = ()  # new reasons, and new versions of present ones
    sorter: Sorter | None = None
    sorted_from: Sequence[str] | None = None  # the reasons that the sorter may take from, or all
    cues: Sequence[str] = ()  # if any, the sorter sees only the conversations that have one
    # A digest, with its conversation's size and reason. An id could be a customer's email.
    moved: Mapping[str, tuple[int, str]] = field(default_factory=dict)
    retired: Mapping[str, str] = field(default_factory=dict)  # reason: where its members go
    edit: Mapping[str, Any] | None = None  # what the user wrote, if it is theirs
    batch: int = 0  # the same for the edits of one file
    listed: Mapping[str, str] = field(default_factory=dict)  # a name of the team's list: its id

    def given_names(self) -> set[str]:
        """All that the user wrote and that may be a name, in lower case."""
        edit = self.edit or {}
        parts = edit.get("into", ()) if "split" in edit else ()
        single = (edit.get(key, "") for key in ("to", "name", "add"))
        return {" ".join(name.split()).casefold() for name in (*single, *parts, *self.listed)}

    def catalogue(self, reasons: Mapping[str, Reason]) -> dict[str, Reason]:
        updated = {**reasons, **{reason.id: reason for reason in self.described}}
        return {key: reason for key, reason in updated.items() if key not in self.retired}

    def apply(self, cases: HeldCases) -> HeldCases:
        if self.sorter:
            cases = self._sort(self.sorter, cases)
        if self.moved:
            cases = self._move(cases)
        if self.retired:
            homes = numbers(self.retired.values())
            cases = cases.moved(translated(cases.reasons, numbers(self.retired), homes))
        return cases

    def _sort(self, sorter: Sorter, cases: HeldCases) -> HeldCases:
        sources = cases.reasons if self.sorted_from is None else numbers(self.sorted_from)
        eligible = np.isin(cases.reasons, sources)
        if self.cues:
            eligible &= has_cue(cases.corpus, self.cues)[cases.conversations]
        if not eligible.any():
            return cases
        rows = np.unique(cases.conversations[eligible])
        # The words of a whole batch, once hashed, serve the later steps too.
        if 2 * len(rows) > len(cases.corpus):
            found, scores = sorter.sort(cases)
        else:
            found, scores = cases.reasons.copy(), np.zeros(len(cases), np.float32)
            taken = np.isin(cases.conversations, rows)
            found[taken], scores[taken] = sorter.sort(cases.take(rows))
        if self.sorted_from is not None:
            eligible &= (cases.reasons != OTHER) | (scores > _CLEARLY)
        return cases.moved(np.where(eligible, found, cases.reasons), scores)

    def _move(self, cases: HeldCases) -> HeldCases:
        rows = np.flatnonzero(np.isin(cases.corpus.sizes, [at for at, _ in self.moved.values()]))
        if not len(rows):
            return cases
        reasons = cases.reasons.copy()
        for row, digest in zip(rows.tolist(), _digests(cases.corpus.take(rows)), strict=True):
            if move := self.moved.get(digest):
                own = slice(*np.searchsorted(cases.conversations, [row, row + 1]))
                reasons[own] = number(move[1])
        return cases.moved(reasons, np.ones(len(cases)))


def applied(steps: Sequence[Step], cases: Cases) -> Cases:
    """All of the steps in one pass over the turns, or in none if they only give names."""
    if not any(step.sorter or step.moved or step.retired for step in steps):
        return cases

    def labels(batch: HeldCases) -> Labels:
        for step in steps:
            batch = step.apply(batch)
        return batch.labels

    corpus = cases.corpus
    if isinstance(corpus, Corpus) and corpus.turn_count <= _BATCH_TURNS:
        return Cases(corpus, labels(HeldCases(corpus, cases.labels)))
    batches = in_order(labels, cases.batches(_BATCH_TURNS), _BATCHES_AT_ONCE)
    return Cases(corpus, Labels.join([*batches]))


def steps_to_parts(steps: Sequence[Step]) -> tuple[list[Any], dict[str, NDArray[Any]]]:
    listed = []
    arrays: dict[str, NDArray[Any]] = {}
    for at, step in enumerate(steps):
        own = step.sorter.to_arrays() if step.sorter else []
        named = {f"{ARRAY_PREFIX}{at}.{place}": array for place, array in enumerate(own)}
        described = [asdict(reason) for reason in step.described]
        listed.append(vars(step) | {"described": described, "sorter": list(named)})
        arrays |= named
    return listed, arrays


def steps_from_parts(listed: list[Any], arrays: Mapping[str, NDArray[Any]]) -> tuple[Step, ...]:
    def step(described: list[Any], sorter: list[str], **plain: Any) -> Step:
        own = [arrays[name] for name in sorter]
        reasons = [Reason.from_json(reason) for reason in described]
        return Step(reasons, Sorter.from_arrays(*own) if own else None, **plain)

    return tuple(step(**saved) for saved in listed)
