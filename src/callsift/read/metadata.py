"""More fields from a second table, joined by conversation id."""

from dataclasses import dataclass, replace

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read import containers, headers
from callsift.read.ids import refuse_rounded
from callsift.read.layouts.assemble import described
from callsift.read.table import Table
from callsift.read.times import as_date

_UPDATED = ("lastupdatetimestamp", "updatedat", "lastmodifieddate")


@dataclass(frozen=True)
class Joined:
    name: str
    id_column: str
    matched: int  # conversations
    unused: int  # rows that match no conversation


def load(options: ReadOptions) -> tuple[Table, ReadOptions, ReadOptions]:
    """The table, the options for it, and those for the export. A column may be in either."""
    own = ReadOptions(
        id_column=options.metadata_id_column,
        date_order=options.date_order,
        decimal_mark=options.decimal_mark,
        duration_unit=options.duration_unit,
        format="turn-rows",
    )
    table = containers.load(options.metadata, own).whole()
    if table.name in ("data frame", "list of records"):
        table = replace(table, name="metadata")
    names = set(map(key, table.cells.columns))
    if options.duration_column and names.issuperset(map(key, options.duration_column)):
        own = replace(own, duration_column=options.duration_column)
        options = replace(options, duration_column=())
    if options.date_column and key(options.date_column) in names:
        own, options = (
            replace(own, date_column=options.date_column),
            replace(options, date_column=None),
        )
    return table, own, options


def joined(
    conversations: pl.DataFrame, metadata: pl.DataFrame, table: Table, options: ReadOptions
) -> tuple[pl.DataFrame, pl.DataFrame, Joined]:
    """Where both have a value, the table's stands."""
    spellings = _spellings(conversations["id"])
    identifier = _id_column(table, pl.concat(spellings), options)
    table = _one_row_each(table, identifier)
    refuse_rounded(table, table.cells[identifier])
    given, fields = described(table, identifier, options)
    exact = _rows(spellings, given["id"])
    # Only where it leaves no doubt: 7 is not 007 if either side also has 07.
    loose = _rows([_alone(_loosely(it)) for it in spellings], _alone(_loosely(given["id"])))
    rows = exact.fill_null(loose)
    if more := rows.count() - exact.count():
        table.note(f"ids matched apart from case, leading zeros, # or .0: {more:,}.")
    given = given.select(
        as_date(pl.col("date")).gather(rows), pl.col("handle_seconds").gather(rows)
    )
    conversations = conversations.with_columns(
        cells.fill_null(conversations[cells.name]) for cells in given
    )
    columns = metadata.to_dict()
    titles = {key(name): name for name in columns}
    for cells in fields:
        title, values = titles.get(key(cells.name), cells.name), cells.gather(rows)
        columns[title] = values.fill_null(columns[title]) if title in columns else values
    result = Joined(table.name, identifier, rows.count(), len(table) - rows.drop_nulls().n_unique())
    table.note(
        f"{result.matched:,} of {len(conversations):,} conversations matched by {identifier!r}; "
        f"rows that match none: {result.unused:,}."
    )
    return conversations, pl.DataFrame(columns), result


def _rows(spellings: list[pl.Series], given: pl.Series) -> pl.Series:
    known = given.drop_nulls(), given.is_not_null().arg_true()
    found = (ids.replace_strict(*known, default=None, return_dtype=pl.UInt32) for ids in spellings)
    return pl.select(pl.coalesce(found)).to_series()


def _loosely(ids: pl.Series) -> pl.Series:
    """Without what spreadsheets and ticket systems do to a number, or databases to a GUID."""
    numbers = ids.str.replace(r"^['#]?0*([0-9]+)(?:\.0)?$", "$1")
    is_guid = ids.str.contains(r"^[0-9A-F-]{32,36}$").fill_null(False)
    return ids.str.to_lowercase().zip_with(is_guid, numbers)


def _alone(ids: pl.Series) -> pl.Series:
    return ids.set(ids.is_duplicated(), None)


def _spellings(ids: pl.Series) -> list[pl.Series]:
    """An id that is a file's path also goes by the file's name, with or without its ending."""
    ending = r"(?i)\.(?:txt|text|log|md|vtt|srt|jsonl?|[ct]sv|xlsx|wav|mp3)(?:\.gz)?$"
    names = pl.select(
        pl.when(ids.str.contains(ending)).then(ids.str.extract(r"[^/]*$", 0))
    ).to_series()
    return [ids, ids.str.replace(ending, ""), names, names.str.replace(ending, "")]


def _id_column(table: Table, ids: pl.Series, options: ReadOptions) -> str:
    """The column that matches most conversations. A number alone may match by chance."""
    columns = table.cells.columns
    if options.id_column:
        names = [headers.find(table.name, columns, "metadata-id", options.id_column) or ""]
    else:
        names = headers.candidates(columns, "id") or columns[:1]
        names += [
            it
            for it in columns
            if not table.cells[it].str.contains(r"^[0-9]{1,4}$").all() or key(it).endswith("id")
        ]
    wanted = ids.drop_nulls().implode(), _loosely(ids.drop_nulls()).implode()
    distinct = {name: table.cells[name].unique() for name in names}
    matches = {
        name: (_loosely(cells).is_in(wanted[1]).sum(), cells.is_in(wanted[0]).sum())
        for name, cells in distinct.items()
    }
    if not any(map(any, matches.values())):
        raise CallsiftError(
            f"{table.name}: 0 conversations matched ({headers.found(columns)}). Name the column "
            "of ids with --metadata-id-column, and check that both files write them alike."
        )
    return max(matches, key=matches.__getitem__)


def _one_row_each(table: Table, identifier: str) -> Table:
    """Keeps the latest row of an id. Without a time of update, the choice ignores row order."""
    table.skip(table.cells[identifier].is_null(), "rows with no id")
    table = table.filter(table.cells[identifier].is_not_null())
    if table.cells[identifier].is_unique().all():
        return table
    columns = sorted(table.cells.columns, key=lambda name: key(name) not in _UPDATED)
    order = table.cells.select(pl.arg_sort_by(columns)).to_series()
    kept = order.filter(table.cells[identifier][order].is_last_distinct())
    is_kept = pl.repeat(False, len(table), eager=True).scatter(kept, True)
    table.skip(~is_kept, "rows that repeat an id")
    return table.filter(is_kept)
