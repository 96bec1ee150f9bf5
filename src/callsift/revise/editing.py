"""From each edit to a step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from callsift.core.errors import CallsiftError
from callsift.core.result import OTHER, OTHER_ID, Reason
from callsift.revise import splitting
from callsift.revise.edits_file import Edit, listed
from callsift.revise.examples import members_like, sharing_words
from callsift.revise.lesson import Lesson
from callsift.revise.references import References, Unusable
from callsift.revise.revision import Revision
from callsift.revise.steps import Step, moves, number

_SPLIT_SAMPLE, _ADD_SAMPLE, _LIKELY = 1_000, 1_200, 300  # conversations
_MOST_PARTS = 20
_MUCH = 0.1
_KEY_UTTERANCES = 5


def apply_edits(revision: Revision, edits: Sequence[Edit]) -> None:
    batch = 1 + max((step.batch for step in revision.steps), default=0)
    for edit in edits:
        editor = _Editor(revision, Step(edit=edit.keys, batch=batch))
        subject, *_ = edit.keys.values()
        details = {key: value for key, value in edit.keys.items() if key != edit.kind}
        try:
            getattr(editor, edit.kind)(subject, **details)
        except Unusable as problem:
            raise CallsiftError(f"{edit.place}: {problem} Nothing was changed.") from None


class _Editor:
    """A method for each kind of edit, whose arguments are the edit's keys."""

    def __init__(self, revision: Revision, blank: Step) -> None:
        self._revision, self._blank, self._find = revision, blank, References(revision)

    def rename(self, subject: str, to: str) -> None:
        if members := self._find.theme_in_place_of_reason(subject):
            theme = self._find.free_theme_name(to, members[0].theme_id)
            self._push(described=[replace(reason, theme=theme) for reason in members])
        else:
            self._push(described=[self._find.renamed(self._find.reason(subject), to)])

    def merge(self, subject: str | list[str], into: str = "", name: str = "") -> None:
        named = [self._find.reason(text) for text in filter(None, (into, *listed(subject)))]
        target, *others = members = list(dict.fromkeys(named))
        if not others:
            raise Unusable("a merge needs two different reasons, as in `merge: [r2, r4]`.")
        mixed = filter(None, chain(*zip_longest(*(reason.key_utterances for reason in members))))
        keys = tuple(dict.fromkeys(mixed))[:_KEY_UTTERANCES]
        retired = {reason.id: target.id for reason in others}
        # What holds a settled reason is settled, or an export would leave it out.
        status = next((one.status for one in members if one.status != "emerging"), target.status)
        merged = replace(target, key_utterances=keys, status=status)
        merged = self._find.renamed(merged, name, *retired)
        self._push(described=[merged], retired=retired)

    def ignore(self, subject: str | list[str]) -> None:
        self._push(retired={self._find.reason(text).id: OTHER_ID for text in listed(subject)})

    def move(self, subject: str | list[str], to: str) -> None:
        theme = self._find.theme(to)
        self._push(described=[replace(self._find.reason(one), **theme) for one in listed(subject)])

    def move_conversation(self, subject: str | list[str], to: str) -> None:
        target = OTHER_ID if to.casefold() == OTHER_ID else self._find.reason(to).id
        corpus, rows = self._revision.corpus, self._find.conversations(listed(subject))
        self._push(moved=moves(corpus, dict.fromkeys(rows, target)))

    def adopt(self, subject: str, name: str = "", theme: str = "") -> None:
        reason = self._find.reason(subject)
        if reason.status != "emerging":
            raise Unusable(f"{reason.id} is not an emerging reason, so it needs no adopting.")
        adopted = replace(self._find.renamed(reason, name), status="added")
        if not theme and reason.theme == reason.name and self._find.is_alone_in_theme(reason):
            theme = name
        self._push(described=[replace(adopted, **self._find.theme(theme)) if theme else adopted])

    def add(self, subject: str, examples: list[str], theme: str = "") -> None:
        revision, cases = self._revision, self._revision.cases
        draft = self._draft(subject)
        unexplained = revision.sample(_LIKELY, cases.conversations[cases.reasons == OTHER])
        rows = (
            revision.sample(_ADD_SAMPLE),
            unexplained,
            sharing_words(cases.corpus, examples, _LIKELY),
        )
        sample = cases.take(revision.sample(len(cases), np.concatenate(rows)))
        lesson = Lesson.of(sample, revision.encoder())
        members = members_like(lesson, examples)
        if not members.any():
            raise Unusable(
                f"no customer asks anything like the examples for {subject!r}. "
                "Give a few whole sentences, worded as customers word them."
            )
        sorter = lesson.sorter(members - 1, [draft.id])
        cues = revision.cues(sample, sorter.taken(lesson.rows) >= 0)
        step = replace(self._blank, sorter=sorter, cues=cues)
        draft = replace(draft, **self._find.theme(theme)) if theme else draft
        # A reason that gives up much is drawn anew too, so its loss is not taken for a trend.
        givers = [
            reason
            for reason in revision.reasons.values()
            if (own := members[sample.reasons == number(reason.id)]).sum() > _MUCH * len(own)
        ]
        revision.push_sorting(step, [draft, *givers])

    def split(self, subject: str, into: Any = "2") -> None:
        revision, cases, whole = self._revision, self._revision.cases, self._find.reason(subject)
        names = [""] * int(into[:3]) if isinstance(into, str) and into.isdecimal() else listed(into)
        if not 2 <= len(names) <= _MOST_PARTS:
            raise Unusable(f"`into` takes a number from 2 to {_MOST_PARTS}, or that many names.")
        self._find.check_distinct(names)
        members = cases.conversations[cases.reasons == number(whole.id)]
        sample = cases.take(revision.sample(_SPLIT_SAMPLE, members))
        lesson = Lesson.of(sample, revision.encoder(), sample.reasons == number(whole.id))
        if len(lesson) < 2 * len(names):
            raise Unusable(f"{whole.id} has too few conversations for {len(names)} parts.")
        if isinstance(into, str):
            parts = splitting.by_likeness(lesson, len(names))
        else:
            examples = [into[name] if isinstance(into, dict) else [name] for name in names]
            parts = splitting.by_examples(lesson, examples)
        if len(np.unique(parts)) < len(names):
            raise Unusable(
                f"{whole.id} does not fall into these {len(names)} parts. Ask for fewer, or give "
                "each name a few example sentences."
            )
        first, *further = names
        # The name of the whole may suit another part better, so it stays only if the user gave it.
        kept = whole if revision.is_named_by_user(whole) else replace(whole, name="")
        drafts = [self._find.renamed(kept, first)]
        theme = {"theme_id": whole.theme_id, "theme": whole.theme}
        drafts += [self._draft(name, whole.id, **theme) for name in further]
        sorter = lesson.sorter(parts, [draft.id for draft in drafts])
        revision.push_sorting(replace(self._blank, sorter=sorter, sorted_from=[whole.id]), drafts)

    def _draft(self, name: str, *leaving: str, theme_id: str = "", theme: str = "") -> Reason:
        blank = Reason(self._revision.ids.new_reason(), "", theme_id, theme, (), "added")
        return self._find.renamed(blank, name, *leaving)

    def _push(self, **parts: Any) -> None:
        self._revision.push(replace(self._blank, **parts))
