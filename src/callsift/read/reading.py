"""One corpus from any number of inputs."""

import io
import os
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path

import polars as pl

from callsift.core.corpus import TURN_SCHEMA, AnyCorpus
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.core.shelf import Part, ShelvedCorpus, joined
from callsift.options.reading import ReadOptions
from callsift.read import containers, ids, layouts, metadata, single
from callsift.read.containers import Piece
from callsift.read.containers.files import shown
from callsift.read.containers.frames import is_frame
from callsift.read.layouts.assemble import Draft
from callsift.read.ledger import Account, AmbiguityError, Ledger
from callsift.read.roles.parties import roles_of
from callsift.read.runs import Rows, Run, Store
from callsift.read.sources import Sources
from callsift.read.table import composed, name_of_all

_NAMED_FILES = 20
_ALL = 2**62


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
    """Reads a file, a folder, `-`, a Polars or pandas frame, a list of dicts, or several.

    The turns of a large input are on disk, and `progress` hears now and then how far it is.
    """
    only = inputs[0] if isinstance(inputs, list) and len(inputs) == 1 else None
    if options is None and (corpus := single.corpus_of(only)):
        return Reading(corpus, (), "list of records")
    options = options or ReadOptions()
    given, sources, store = _several(inputs), Sources(options.metadata), Store(progress)
    pieces: list[Piece] = []
    names, found = [], set()
    for source in given:
        if not isinstance(source, str | os.PathLike) and not _is_stream(source):
            pieces += containers.of_object(source, options, store)
            names.append(pieces[-1].name)
            continue
        for file in sources.files(source, len(given) > 1):
            try:
                pieces += containers.of_file(file.name, file.stream, options, store)
            except CallsiftError as error:
                if file.is_named or isinstance(error, AmbiguityError):
                    raise
                sources.unreadable.append(str(error))
            found.update([] if file.is_named else [file.name])
        names.append(_name(source))
    return read_pieces(pieces, options, name_of_all(names), sources, frozenset(found))


def read_table(source: object) -> pl.DataFrame:
    """Any table as trimmed text columns, with null for empty cells."""
    return containers.load(source, ReadOptions()).whole().cells


def read_pieces(
    pieces: list[Piece],
    options: ReadOptions,
    source: str = "",
    sources: Sources | None = None,
    found: frozenset[str] = frozenset(),
) -> Reading:
    """`found` names the files that were not asked for one by one, which may be passed over.

    Empties `pieces`, so that their room on disk is free as soon as may be.
    """
    source, sources = source or pieces[0].name, sources or Sources()
    store = pieces[0].store.next() if pieces else Store()
    extra, for_extra = None, options
    if options.metadata is not None:
        extra, for_extra, options = metadata.load(options)
    kinds: dict[Hashable, list[Piece]] = {}
    for piece in pieces:
        kinds.setdefault(piece.kind, []).append(piece)
    several = len({piece.name for piece in pieces}) > 1 or bool(found)
    parts = [
        part
        for kind in list(kinds)
        for part in _parsed(kinds.pop(kind), options, several, found, sources.unreadable)
    ]
    pieces.clear()
    accounts = tuple(account for account, _, _ in parts)
    drafts = [draft for _, _, own in parts for draft in own if len(draft.lengths)]
    if not drafts:
        cause = sources.unreadable[0] if sources.unreadable else "Check the export's filters."
        raise CallsiftError(f"There are no conversations in {source}. {cause}")
    notes = [note for account in accounts for note in account.ledger.notes(account.name)]
    conversations = pl.concat((own for _, own, _ in parts if len(own)), rechunk=True)
    fields, match, ledger = _fields(Rows.of([draft.metadata for draft in drafts])), None, Ledger()
    if extra is not None:
        conversations, fields, match = metadata.joined(conversations, fields, extra, for_extra)
        notes += extra.ledger.notes(match.name)
    speakers, fields, roles = roles_of(drafts, fields, options, ledger, store)
    shelved = [
        Part(partial(_turns, draft.turns, own), draft.lengths, draft.sizes)
        for draft, own in zip(drafts, speakers, strict=True)
    ]
    corpus, id_notes = ids.make_unique(
        ShelvedCorpus(conversations, shelved, fields.with_columns(map(composed, fields)))
    )
    if sources.ignored:
        ledger.skip("files that are no transcripts", len(sources.ignored), sources.ignored[0])
    if sources.unreadable:
        ledger.skip("unreadable files", len(sources.unreadable), "")
    notes += [*ledger.notes(source), *sources.unreadable[:_NAMED_FILES], *id_notes]
    whole: AnyCorpus = corpus if store.is_large else joined(list(corpus.batches(_ALL)))
    return Reading(whole, tuple(notes), source, accounts, roles, tuple(sources.unreadable), match)


def _parsed(
    alike: Sequence[Piece],
    options: ReadOptions,
    several: bool,
    found: frozenset[str],
    unreadable: list[str],
) -> Iterator[tuple[Account, pl.DataFrame, list[Draft]]]:
    """Reads them as one, and halves them to find any that is at fault."""
    try:
        table = containers.joined(alike)
        if not len(table):
            table.note("no conversations.")
            yield Account(table.name, "empty", len(alike), 0, 0, table.ledger), pl.DataFrame(), []
            return
        name, drafts = layouts.parse(table, options)
    except CallsiftError as error:
        if len(alike) > 1:
            for half in (alike[: len(alike) // 2], alike[len(alike) // 2 :]):
                yield from _parsed(half, options, several, found, unreadable)
        elif alike[0].name in found and not isinstance(error, AmbiguityError):
            unreadable.append(str(error))
        else:
            raise
    else:
        conversations = pl.concat(draft.conversations.frame() for draft in drafts)
        conversations = ids.fill_missing(table, conversations, several)
        turns = sum(draft.turns.height for draft in drafts)
        account = Account(table.name, name, len(alike), len(conversations), turns, table.ledger)
        yield account, conversations, drafts


def _several(inputs: object) -> Sequence[object]:
    def is_source(item: object) -> bool:
        return isinstance(item, str | os.PathLike) or is_frame(item)

    if isinstance(inputs, Iterator) and not _is_stream(inputs):
        first = list(islice(inputs, 1))
        inputs = [*first, *inputs] if all(map(is_source, first)) else chain(first, inputs)
    if isinstance(inputs, list | tuple) and inputs and all(map(is_source, inputs)):
        return inputs
    return [inputs]


def _is_stream(source: object) -> bool:
    return isinstance(source, io.IOBase)


def _name(source: object) -> str:
    if isinstance(source, str | os.PathLike) and source != "-":
        return shown(Path(source).name or Path(source).resolve().name)
    return "standard input" if source == "-" else "stream"


def _fields(rows: Rows) -> pl.DataFrame:
    return pl.DataFrame({it: pl.concat(rows.pieces(it), rechunk=True) for it in rows.columns})


def _turns(turns: Run, speakers: pl.Series) -> pl.DataFrame:
    columns = (speakers if name == "speaker" else turns.column(name) for name in TURN_SCHEMA)
    return pl.DataFrame(dict(zip(TURN_SCHEMA, columns, strict=True)))
