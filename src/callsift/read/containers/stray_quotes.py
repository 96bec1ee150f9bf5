"""Two stray quotes that pair up make valid CSV, with the rows between them inside one cell."""

import polars as pl

KNOWN_ROWS = 10_000


def swallowed_rows(grid: pl.DataFrame, known: pl.DataFrame, separator: str) -> pl.Series:
    """The rows with a cell in which every line break is where one row ends and the next begins.

    `known` are the first rows below the header, which show what the columns hold.
    """
    found = pl.repeat(False, grid.height, eager=True)
    for position, cells in enumerate(grid if grid.width > 1 else []):
        rows = (
            cells.str.contains("\n", literal=True) & cells.str.contains(separator, literal=True)
        ).arg_true()
        if rows.is_empty():
            continue
        lines = cells[rows].str.split("\n").to_frame("line").with_columns(row=rows)
        line = pl.col("line")
        # A row shows in the cells before this column or, for the first column, in those after it.
        lines = lines.with_columns(
            line.list.slice(1) if position else line.list.head(line.list.len() - 1)
        )
        others = range(position) if position else range(1 - grid.width, 0)
        lines = lines.explode("line").filter(line != "").with_columns(line.str.split(separator))
        fits = [_fits(line.list.get(at, null_on_oob=True), known[:, at]) for at in others]
        is_row = (line.list.len() > len(others)) & pl.all_horizontal(like for like, _ in fits)
        is_row &= pl.any_horizontal(telling for _, telling in fits)
        suspects = lines.group_by("row").agg(is_row=is_row.fill_null(False).all()).filter("is_row")
        found.scatter(suspects["row"], True)
    return found


def _fits(cell: pl.Expr, column: pl.Series) -> tuple[pl.Expr, pl.Expr]:
    """Whether the cell could be of the column, and whether that is hard to put down to chance."""
    known = column.fill_null("").unique()
    shapes = pl.select(_shape(pl.lit(known)).unique()).to_series()
    has_shape = _shape(cell).is_in(shapes.implode()) | (cell == "")
    is_known = cell.is_in(known.implode()) & (cell != "")
    return has_shape, is_known | (has_shape & cell.str.contains("[0-9]"))


def _shape(cell: pl.Expr) -> pl.Expr:
    return (
        cell.str.replace_all(r"\pL+(?: \pL+)*", "a")
        .str.replace_all(r"[0-9]+", "0")
        .str.replace_all(r"[a0]{2,}", "x")
        .str.replace_all(r"[a0x](?:-[a0x]){2,}", "x")
    )
