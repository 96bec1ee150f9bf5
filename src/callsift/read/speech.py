"""Which cells are something that one speaker said."""

import polars as pl

from callsift.read.table import Table, trimmed

MAX_TURN_CHARACTERS = 1_000_000


def speech(table: Table, cells: pl.Series, private: pl.Series | None = None) -> pl.Series:
    """The text of each turn; null, and counted, where there is none. `table` has the same rows."""
    text = trimmed(cells)
    if text.str.contains("\r", literal=True).any():
        text = text.str.replace_all("\r\n?", "\n")
    bracketed = (text.str.starts_with("[") | text.str.starts_with("{")).arg_true()
    is_json = text[bracketed].str.json_path_match("$").is_not_null()
    text = text.scatter(bracketed.filter(is_json), None)
    empty = text.is_null()
    if private is not None:
        table.note_rows(private, "private notes skipped")
        text, empty = text.set(private, None), empty & ~private
    table.note_rows(empty, "turns skipped because they hold no text")
    too_long = text.str.len_chars() > MAX_TURN_CHARACTERS
    if too_long.any():
        limit = f"{MAX_TURN_CHARACTERS:,} characters"
        raise table.error(too_long, f"a turn is longer than {limit}. Split or remove it.")
    return text
