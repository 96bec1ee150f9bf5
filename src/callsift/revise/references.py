"""What the ids and names in an edit refer to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from callsift.core.result import OTHER_ID, Reason
from callsift.privacy import without_contacts
from callsift.revise.revision import Revision
from callsift.text.tokens import positions

_ID = re.compile(r"[rt]\d+")


class Unusable(Exception):  # noqa: N818
    """An edit that does not suit this result."""


def _plain(text: str) -> str:
    """A name copied from a CSV file can have an apostrophe in front."""
    return " ".join(text.split()).casefold().lstrip("'")


def _as_name(text: str) -> str:
    if _ID.fullmatch(_plain(text)):
        raise Unusable(f"{text} reads as an id. Choose another name, or use merge or move.")
    return " ".join(text.split())


class References:
    def __init__(self, revision: Revision) -> None:
        self._revision = revision

    def reason(self, text: str) -> Reason:
        if found := self._reason(text):
            return found
        for step in self._revision.steps:
            if home := step.retired.get(_plain(text)):
                fate = "is ignored" if home == OTHER_ID else f"was merged into {home}"
                raise Unusable(f"{text} {fate}. Remove this edit, or undo the earlier one.")
        if _plain(text) == OTHER_ID:
            raise Unusable("`other` is not a reason. Use `add` to make a reason from part of it.")
        raise Unusable(f"there is no reason {text!r}. Use an id or a name from reasons.csv.")

    def theme_in_place_of_reason(self, text: str) -> list[Reason]:
        """The reasons of the theme that `text` names, unless it names a reason."""
        return [] if self._reason(text) else self._in_theme(text)

    def theme(self, text: str) -> dict[str, Any]:
        """The fields of a reason in this theme. An unknown name makes a new theme."""
        if members := self._in_theme(text):
            return {"theme_id": members[0].theme_id, "theme": members[0].theme}
        if _ID.fullmatch(_plain(text)):
            raise Unusable(f"there is no theme {text}. Use a theme's id or name, or a new name.")
        return {"theme_id": self._revision.ids.new_theme(), "theme": self.free_theme_name(text, "")}

    def free_theme_name(self, name: str, theme_id: str) -> str:
        if _plain(name) == OTHER_ID or any(
            one.theme_id != theme_id for one in self._in_theme(name)
        ):
            raise Unusable(f"there is a theme {name!r} already. Choose another name.")
        return _as_name(name)

    def renamed(self, reason: Reason, name: str, *leaving: str) -> Reason:
        """Two reasons with one name could not be told apart in a spreadsheet or a bot."""
        holder = self._reason(name)
        if _plain(name) == OTHER_ID or (holder and holder.id not in (reason.id, *leaving)):
            raise Unusable(f"there is a reason {name!r} already. Choose another name, or merge.")
        return replace(reason, name=_as_name(name) or reason.name)

    def is_alone_in_theme(self, reason: Reason) -> bool:
        return len(self._in_theme(reason.theme_id)) == 1

    def check_distinct(self, names: Sequence[str]) -> None:
        given = [_plain(name) for name in names if name]
        if len(set(given)) < len(given):
            raise Unusable("two parts have the same name. Give each its own.")

    def conversations(self, keys: Sequence[str]) -> list[int]:
        ids = self._revision.corpus.conversations["id"]
        rows: list[int] = positions(pl.Series(keys), ids).tolist()
        if -1 in rows:
            # As the report shows an id, and as a CSV file does that would else hold a formula.
            shown = {
                form: row
                for row, key in enumerate(ids)
                for form in (f"'{key}", without_contacts(key))
            }
            rows = [
                shown.get(key, -1) if row < 0 else row for key, row in zip(keys, rows, strict=True)
            ]
        if -1 in rows:
            raise Unusable(
                f"there is no conversation {keys[rows.index(-1)]!r}. "
                "Use an id from conversations.csv."
            )
        return rows

    def _reason(self, text: str) -> Reason | None:
        reasons, wanted = self._revision.reasons, _plain(text)
        named = (reason for reason in reasons.values() if _plain(reason.name) == wanted)
        return reasons.get(wanted) or next(named, None)

    def _in_theme(self, text: str) -> list[Reason]:
        reasons = self._revision.reasons.values()
        return [one for one in reasons if _plain(text) in (one.theme_id, _plain(one.theme))]
