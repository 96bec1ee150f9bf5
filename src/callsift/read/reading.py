"""One corpus from any number of inputs."""

import io
import os
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

import polars as pl

from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.options.reading import ReadOptions
from callsift.read import containers, ids, layouts, metadata, single
from callsift.read.containers import Piece
from callsift.read.containers.files import shown
from callsift.read.containers.frames import is_frame
from callsift.read.ledger import Account, AmbiguityError, Ledger
from callsift.read.roles.parties import with_roles
from callsift.read.sources import Sources
from callsift.read.table import edited, name_of_all

_NAMED_FILES = 20


@dataclass(frozen=True)
class Reading:
    corpus: AnyCorpus
    notes: tuple[str, ...]  # what was skipped or assumed; never a customer's words
    source: str  # a short name for display, without directories
    accounts: tuple[Account, ...] = ()
    roles: pl.DataFrame = field(default_factory=pl.DataFrame)  # `role`, `how` and `turns`
    unreadable: tuple[str, ...] = ()  # a message for each file that was passed over
    joined: metadata.Joined | None = None


def read(inputs: object, options: ReadOptions | None = None, progress: Progress = quiet) -> Reading:
    """Reads a file, a folder, `-`, a Polars or pandas frame, a list of dicts, or several."""
    only = inputs[0] if isinstance(inputs, list) and len(inputs) == 1 else None
    if options is None and (corpus := single.corpus_of(only)):
        return Reading(corpus, (), "list of records")
    options = options or ReadOptions()
    given, sources = _several(inputs), Sources(options.metadata)
    pieces: list[Piece] = []
    names, found = [], set()
    for source in given:
        if not isinstance(source, str | os.PathLike) and not _is_stream(source):
            pieces += containers.of_object(source, options)
            names.append(pieces[-1].name)
            continue
        for file in sources.files(source, len(given) > 1):
            try:
                pieces += containers.of_file(file.name, file.data, options)
            except CallsiftError as error:
                if file.is_named or isinstance(error, AmbiguityError):
                    raise
                sources.unreadable.append(str(error))
            found.update([] if file.is_named else [file.name])
        names.append(_name(source))
    return read_pieces(pieces, options, name_of_all(names), sources, frozenset(found))


def read_table(source: object) -> pl.DataFrame:
    """Any table as trimmed text columns, with null for empty cells."""
    return containers.load(source, ReadOptions()).cells


def read_pieces(
    pieces: Sequence[Piece],
    options: ReadOptions,
    source: str = "",
    sources: Sources | None = None,
    found: frozenset[str] = frozenset(),
) -> Reading:
    """`found` names the files that were not asked for one by one, which may be passed over."""
    source, sources = source or pieces[0].name, sources or Sources()
    extra, for_extra = None, options
    if options.metadata is not None:
        extra, for_extra, options = metadata.load(options)
    kinds: dict[Hashable, list[Piece]] = {}
    for piece in pieces:
        kinds.setdefault(piece.kind, []).append(piece)
    several = len({piece.name for piece in pieces}) > 1 or bool(found)
    parts = [
        part
        for alike in kinds.values()
        for part in _parsed(alike, options, several, found, sources.unreadable)
    ]
    corpora = [corpus for _, corpus in parts if corpus]
    if not corpora:
        cause = sources.unreadable[0] if sources.unreadable else "Check the export's filters."
        raise CallsiftError(f"There are no conversations in {source}. {cause}")
    notes = [note for account, _ in parts for note in account.ledger.notes(account.name)]
    corpus, joined, ledger = _concatenate(corpora), None, Ledger()
    if extra is not None:
        corpus, joined = metadata.joined(corpus, extra, for_extra)
        notes += extra.ledger.notes(joined.name)
    corpus, roles = with_roles(corpus, options, ledger)
    corpus, id_notes = ids.make_unique(_composed(corpus))
    if sources.ignored:
        ledger.skip("files that are no transcripts", len(sources.ignored), sources.ignored[0])
    if sources.unreadable:
        ledger.skip("unreadable files", len(sources.unreadable), "")
    notes += [*ledger.notes(source), *sources.unreadable[:_NAMED_FILES], *id_notes]
    accounts = tuple(account for account, _ in parts)
    return Reading(corpus, tuple(notes), source, accounts, roles, tuple(sources.unreadable), joined)


def _parsed(
    alike: Sequence[Piece],
    options: ReadOptions,
    several: bool,
    found: frozenset[str],
    unreadable: list[str],
) -> Iterator[tuple[Account, Corpus | None]]:
    """Reads them as one, and halves them to find any that is at fault."""
    try:
        table = containers.joined(alike)
        if not len(table):
            table.note("no conversations.")
            yield Account(table.name, "empty", len(alike), 0, 0, table.ledger), None
            return
        name, corpus = layouts.parse(table, options)
    except CallsiftError as error:
        if len(alike) > 1:
            for half in (alike[: len(alike) // 2], alike[len(alike) // 2 :]):
                yield from _parsed(half, options, several, found, unreadable)
        elif alike[0].name in found and not isinstance(error, AmbiguityError):
            unreadable.append(str(error))
        else:
            raise
    else:
        corpus = ids.fill_missing(table, corpus, several)
        yield (
            Account(table.name, name, len(alike), len(corpus), len(corpus.turns), table.ledger),
            corpus,
        )


def _several(inputs: object) -> Sequence[object]:
    if isinstance(inputs, Iterator) and not _is_stream(inputs):
        inputs = list(inputs)
    if isinstance(inputs, list | tuple) and inputs:
        several = all(isinstance(item, str | os.PathLike) or is_frame(item) for item in inputs)
        return inputs if several else [inputs]
    return [inputs]


def _is_stream(source: object) -> bool:
    return isinstance(source, io.IOBase)


def _name(source: object) -> str:
    if isinstance(source, str | os.PathLike) and source != "-":
        return shown(Path(source).name or Path(source).resolve().name)
    return "standard input" if source == "-" else "stream"


def _concatenate(parts: list[Corpus]) -> Corpus:
    firsts = accumulate((len(part) for part in parts), initial=0)
    turns = [
        part.turns.with_columns(pl.col("conversation") + first)
        for part, first in zip(parts, firsts, strict=False)
    ]
    names = dict.fromkeys(name for part in parts for name in part.metadata.columns)
    metadata = {name: pl.concat(_field(part, name) for part in parts) for name in names}
    conversations = pl.concat(part.conversations for part in parts)
    return Corpus(conversations, pl.concat(turns), pl.DataFrame(metadata))


def _composed(corpus: Corpus) -> Corpus:
    """Some systems save "é" as a letter and an accent, which would make it another word."""

    def composed(text: pl.Series) -> pl.Series:
        is_wide = text.str.len_bytes() != text.str.len_chars()
        return edited(text, is_wide, lambda wide: wide.str.normalize("NFC"))

    fields = corpus.metadata.with_columns(map(composed, corpus.metadata))
    return replace(corpus.with_text(composed(corpus.turns["text"])), metadata=fields)


def _field(corpus: Corpus, name: str) -> pl.Series:
    missing = pl.Series(name, dtype=pl.String).clear(len(corpus))
    return corpus.metadata.get_column(name, default=missing)
