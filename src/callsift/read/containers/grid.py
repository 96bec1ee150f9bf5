"""Finds the table in a grid of cells, between its titles and its footers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import polars as pl

from callsift.core.fields import key
from callsift.options.reading import ReadOptions
from callsift.read.headers import names_for
from callsift.read.ledger import Ledger
from callsift.read.runs import Rows, Store
from callsift.read.stack import Stack, Stacker
from callsift.read.table import TOTAL, Table, places, tidy, title

HEADER_WITHIN_ROWS = 50
_KNOWN = frozenset(names_for("id", "speaker", "text", "time")) | {"subject", "description"}

Row = Sequence[str | None]


def header_score(row: Row, options: ReadOptions) -> tuple[int, int]:
    """How many of the cells are known column names, and how many are filled."""
    chosen = (options.id_column, options.speaker_column, options.text_column, options.time_column)
    known = _KNOWN.union(key(name) for name in chosen if name)
    filled = [cell for cell in row if cell and cell.strip()]
    return len({key(cell) for cell in filled if len(cell) < 100} & known), len(filled)


def header_position(rows: Sequence[Row], options: ReadOptions) -> int:
    """The first of the wide rows with the most known names. Titles are narrow."""
    if options.header_row:
        return min(options.header_row, len(rows)) - 1
    scores = [header_score(row, options) for row in rows]
    widest = max(filled for _, filled in scores)
    ranks = [(known > 1 or 2 * filled > widest, known) for known, filled in scores]
    return ranks.index(max(ranks))


def from_grids(name: str, grids: Iterator[pl.DataFrame], titles: int, store: Store) -> Stack:
    """The first grid begins with the header, and stood below `titles` other rows."""
    top = next(grids)
    header = [cell or "" for cell in top.row(0)]
    names = [title(cell) or f"column_{at}" for at, cell in enumerate(header, 1)]
    stacker, ledger, guarded = Stacker(name, store), Ledger(titles), dict[str, bool]()
    if titles:
        ledger.skip("rows above the header", titles, "")

    def add(cells: pl.DataFrame, footer: pl.Series | None = None) -> None:
        numbers = places(name, range(ledger.rows + 2, ledger.rows + cells.height + 2))
        table = Table(cells, numbers.with_row_index("row", ledger.rows), name=name, ledger=ledger)
        ledger.rows += cells.height
        kept = table.filter(_is_content(table, header, footer))
        stacker.add(kept.cells, kept.places.drop("row"))

    held = pl.DataFrame()  # rows that are a footer unless others follow
    for grid in chain([top.slice(1)], grids):
        cells = tidy(names, grid.get_columns(), grid.height)
        # ="007" keeps a spreadsheet from making a number of it.
        for column in (it for it in cells if it.name not in guarded and it.count()):
            guarded[column.name] = column.drop_nulls()[0].startswith('="')
        cells = cells.with_columns(
            cells[it].str.replace(r'^="([^"]+)"$', "$1") for it in guarded if guarded[it]
        )
        cells = pl.concat([held, cells]) if held.height else cells
        body = cells.height - int(_is_footer(cells).sum())
        add(cells[:body])
        held = cells[body:]
    # A column with neither name nor content is left out.
    used = [
        it for it, cell in zip(held.columns, header, strict=True) if title(cell) or it in guarded
    ]
    if held.height and used:
        footer = _is_footer(held.select(used))
        add(held.select(used), footer if ledger.rows > titles or not footer.all() else None)
    stack = stacker.stack(ledger)
    return replace(stack, cells=Rows(stack.cells.runs, used))


def _is_content(table: Table, header: list[str], footer: pl.Series | None) -> pl.Series:
    cells, filled = table.cells, _filled(table.cells)
    named = [pl.col(cell.strip()) == cell.strip() for cell in header if cell.strip() in cells]
    repeats = cells.select(pl.all_horizontal(named or [False]).fill_null(False)).to_series()
    is_fence = cells.to_series().eq_missing("```") & (filled == 1)  # pasted from a chat or a wiki
    footer = is_fence if footer is None else footer | is_fence
    table.skip(repeats, "repeats of the header")
    table.skip(footer & (filled > 0), "footer rows")
    table.skip(filled == 0, "empty rows")
    return (filled > 0) & ~repeats & ~footer


def _filled(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.sum_horizontal(pl.all().is_not_null())).to_series()


def _is_footer(cells: pl.DataFrame) -> pl.Series:
    """The last rows, if they are totals, or lone cells below an empty row."""
    filled = _filled(cells)
    is_total = cells.to_series().str.contains(TOTAL).fill_null(False)
    narrow = (filled <= 1) | (is_total & (filled < cells.width))
    narrow_to_the_end = narrow.cast(pl.Int8).cum_min(reverse=True) == 1
    return ((((filled == 0) | is_total) & narrow_to_the_end).cum_sum() > 0) & (cells.width > 2)
