"""What `--start-from` names: a code for some conversations, or names with examples."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from callsift.core.codes import is_catch_all, tidy_codes
from callsift.core.corpus import AnyCorpus
from callsift.core.errors import CallsiftError
from callsift.read import read_table
from callsift.read.sentences import find_column
from callsift.revise.edits_file import Mask, listed, shape
from callsift.revise.yaml_file import entries

_EXAMPLES = ("example", "examples", "text", "sentence", "utterance", "phrase")
_IDS = ("id", "conversation_id", "conversation id")
_NAMES = ("name", "reason", "label", "labels", "code", "intent")


@dataclass(frozen=True)
class StartList:
    codes: pl.Series | None = None  # for each conversation
    examples: Mapping[str, list[str]] | None = None
    column: str | None = None  # of the export, if the codes are one


def read_start(source: object, corpus: AnyCorpus, mask: Mask) -> StartList:
    if isinstance(source, str):
        for column in corpus.metadata.columns:
            if column.casefold() == source.strip().casefold():
                return replace(
                    _codes(corpus.metadata[column], f"The column {column!r}"), column=column
                )
    if isinstance(source, str | os.PathLike) and not Path(source).expanduser().is_file():
        raise CallsiftError(
            f"--start-from {source} is neither a file nor a column of the export "
            f"(found: {', '.join(corpus.metadata.columns) or 'none'})."
        )
    name = Path(source).name if isinstance(source, str | os.PathLike) else "`start_from`"
    if isinstance(source, Mapping | list) or name.lower().endswith((".yaml", ".yml", ".json")):
        examples = _from_yaml(source)
    else:
        table = read_table(source)
        key, text = find_column(table, _IDS), find_column(table, _EXAMPLES)
        rest = [column for column in table.columns if column not in (key, text)]
        label = find_column(table, _NAMES) or (rest[0] if len(rest) == 1 else None)
        if label is None or not (key or text or table.width == 1):
            raise CallsiftError(
                f"{name} needs the columns name and example, or id and label "
                f"(found: {', '.join(table.columns)}). Add or rename them."
            )
        if key and not text:
            pairs = table.drop_nulls([key, label]).unique(key, keep="first")
            codes = corpus.conversations["id"].replace_strict(
                pairs[key], pairs[label], default=None
            )
            return _codes(codes, f"Matched to the export by id, {name}")
        lines = pl.col(text or label).str.split("\n").explode(empty_as_null=False).drop_nulls()
        named = table.with_columns(pl.col(label).forward_fill()).drop_nulls(label)
        examples = dict(named.group_by(name=label, maintain_order=True).agg(examples=lines).rows())
    if not (examples := _tidy(examples)):
        raise CallsiftError(f"{name} lists no reasons. Give each a name and a few examples.")
    return StartList(examples={key: mask(texts) for key, texts in examples.items()})


def _tidy(examples: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """One entry for each name, however it is spelled. The likes of Other are no reasons."""
    names = tidy_codes(pl.Series(list(examples), dtype=pl.String))
    joined: dict[str, list[str]] = {}
    for name, vague, texts in zip(names, is_catch_all(names), examples.values(), strict=True):
        if name and not vague:
            joined.setdefault(name, []).extend(texts)
    return {name: texts or [name] for name, texts in sorted(joined.items())}


def _codes(cells: pl.Series, what: str) -> StartList:
    if not cells.count():
        raise CallsiftError(f"{what} has no code for any conversation. Check --start-from.")
    return StartList(codes=cells.cast(pl.String))


def _from_yaml(source: object) -> dict[str, list[str]]:
    examples: dict[str, list[str]] = {}
    for entry in entries(source, "start_from"):
        value = {entry.value: []} if isinstance(entry.value, str) else entry.value
        if isinstance(value, dict) and isinstance(value.get("name"), str):
            value = {value["name"]: value.get("examples", value.get("example", []))}
        if not isinstance(value, dict) or any(
            shape(texts) not in "tl" for texts in value.values() if texts
        ):
            raise CallsiftError(f"{entry.place}: write each name, a colon and a list of examples.")
        for name, texts in value.items():
            examples.setdefault(name, []).extend(filter(None, listed(texts)))
    return examples
