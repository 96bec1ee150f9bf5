"""CSV in which a spreadsheet takes no text for a formula.

Such text gets a leading apostrophe. So does text that looks escaped already, so it can be undone.
"""

import io
import re
from typing import BinaryIO

import polars as pl

_FORMULA_START = r"\s*[=+\-@]"
_FORMULA = f"^'*{_FORMULA_START}"
_NEGATIVE_NUMBER = r"^-\d+([.,]\d+)?$"
# Without brackets or bars these can run nothing, and an apostrophe would break joins on them.
_PLAIN_ID = r"^[-+][\w.-]*$"
_ROWS_AT_ONCE = 50_000


def csv_bytes(table: pl.DataFrame, *, header: bool = True) -> bytes:
    """UTF-8 without a byte order mark, which Python's csv module would read into the header."""
    # Polars takes a name such as "*" for a pattern, so the columns go by position.
    escaped = table.rename({name: str(place) for place, name in enumerate(table.columns)})
    escaped = escaped.with_columns(
        _escape(pl.nth(place), _PLAIN_ID if name == "conversation_id" else _NEGATIVE_NUMBER)
        for place, (name, dtype) in enumerate(table.schema.items())
        if dtype == pl.String
    )
    escaped.columns = [f"'{name}" if re.match(_FORMULA, name) else name for name in table.columns]
    content = io.BytesIO()
    escaped.write_csv(
        content, include_header=header, datetime_format="%Y-%m-%d %H:%M:%S", float_scientific=False
    )
    return content.getvalue()


def write_csv(table: pl.DataFrame, file: BinaryIO) -> None:
    for first in range(0, max(table.height, 1), _ROWS_AT_ONCE):
        file.write(csv_bytes(table.slice(first, _ROWS_AT_ONCE), header=not first))


def read_text_columns(content: bytes) -> pl.DataFrame:
    table = pl.read_csv(content, infer_schema=False)
    return table.with_columns(pl.all().str.replace(f"^'('*{_FORMULA_START})", "${1}"))


def _escape(text: pl.Expr, harmless: str) -> pl.Expr:
    safe = ~text.str.contains(_FORMULA) | text.str.contains(harmless)
    return pl.when(safe).then(text).otherwise("'" + text)
