"""Text cells that remember where they came from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import polars as pl

from callsift.core.errors import CallsiftError

_BLANK = " \t\r\n\v\f\x00\x85\xa0\u2002\u2003\u2009\u200b\u2028\u2029\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Table:
    """One input. `places` and `turns` have an entry for each row of `cells`."""

    name: str
    cells: pl.DataFrame
    places: pl.Series
    unit: str = "row"  # what `places` count
    turns: pl.Series | None = None  # lists of structs of text, where records nest their turns
    may_use_decimal_comma: bool = False
    notes: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        self.notes.append(f"{self.name}: {message}")

    def note_rows(self, rows: pl.Series, message: str) -> None:
        """Counts the rows where `rows` is true, if there are any."""
        if rows.any():
            self.note(f"{message}: {rows.sum():,} (first at {self._place(rows)}).")

    def error(self, rows: pl.Series, message: str) -> CallsiftError:
        return CallsiftError(f"{self.name}, {self._place(rows)}: {message}")

    def filter(self, rows: pl.Series) -> Table:
        turns = None if self.turns is None else self.turns.filter(rows)
        places = self.places.filter(rows)
        return replace(self, cells=self.cells.filter(rows), places=places, turns=turns)

    def column(self, name: str | None) -> pl.Series:
        """The column of that name, or nulls for no name."""
        if name is None:
            return pl.repeat(None, len(self.places), dtype=pl.String, eager=True)
        return self.cells[name]

    def _place(self, rows: pl.Series) -> str:
        return f"{self.unit} {self.places.filter(rows)[0]}"


def trimmed(text: pl.Series) -> pl.Series:
    """Without surrounding space, and null where nothing is left."""
    return text.str.strip_chars(_BLANK).replace("", None)


def tidy(names: list[str], columns: list[pl.Series], height: int) -> pl.DataFrame:
    """Trimmed columns under distinct names. Those with neither name nor content are left out."""
    kept: dict[str, pl.Series] = {}
    for position, (header, column) in enumerate(zip(names, columns, strict=True), 1):
        values = trimmed(column)
        # Polars takes "*" and "^...$" for patterns.
        name = header.strip(_BLANK).lstrip("*^")
        if name or values.count():
            name = name or f"column_{position}"
            while name in kept:
                name += f"_{position}"
            kept[name] = values
    return pl.DataFrame(kept) if kept else pl.DataFrame(height=height)


def list_items(cells: pl.Series) -> pl.Series:
    """The items of cells that hold a flat JSON list; any other cell is a list of itself."""
    item = r'"(?:[^"\\]|\\.)*"|-?[\d.]+|true|false|null'
    cell, element = pl.lit(cells), pl.element()
    unquoted = element.filter(element != "null").str.replace(r'(?s)^"(.*)"$', "$1")
    items = cell.str.extract_all(item).list.eval(unquoted.str.replace_all(r'\\(["\\])', "$1"))
    is_list = cell.str.contains(rf"^\[(?:\s*(?:{item})\s*,?)*\]$")
    alone = pl.concat_list(cell).list.drop_nulls()
    return pl.select(pl.when(is_list).then(items).otherwise(alone).alias(cells.name)).to_series()
