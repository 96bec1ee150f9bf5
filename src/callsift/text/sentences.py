"""Turns cut into sentences."""

import polars as pl

_BREAK = "\x00"
_TITLE = r"(?i)\b(mrs?|ms|dr|st|e\.g|i\.e|[ap]\.m)\.\x00"


def sentences(turns: pl.DataFrame) -> pl.DataFrame:
    """The rows of `turns`, repeated for each sentence of their `text`."""
    marked = (
        pl.col("text")
        .str.replace_all(r"([.?!])\s+|([\u3002\uff01\uff1f])|\s*\n\s*", "${1}${2}" + _BREAK)
        .str.replace_all(_TITLE, "${1}. ")
    )
    return (
        turns.with_columns(text=marked.str.split(_BREAK))
        .explode("text", empty_as_null=False)
        .with_columns(pl.col("text").str.strip_chars())
        .filter(pl.col("text") != "")
    )
