"""The last step of every layout."""

import polars as pl

from callsift.core.corpus import CONVERSATION_SCHEMA, TURN_SCHEMA, Corpus
from callsift.read.table import Table, list_items
from callsift.read.times import as_date


def assemble(
    table: Table, conversations: pl.DataFrame, turns: pl.DataFrame, metadata: pl.DataFrame
) -> Corpus:
    """`conversations` gives its dates as seconds. Where it has none, the first turn's is used."""
    starts = turns.group_by("conversation").agg(pl.col("start").min())
    dated = conversations.with_row_index("conversation").join(
        starts, on="conversation", how="left", maintain_order="left"
    )
    date = pl.coalesce(as_date(pl.col("date")), as_date(pl.col("start")))
    if silent := conversations.height - starts.height:
        table.note(f"conversations with no turns: {silent:,}.")
    return Corpus(
        dated.with_columns(date=date).select(CONVERSATION_SCHEMA.names()),
        turns.select(TURN_SCHEMA.names()).cast(TURN_SCHEMA),
        metadata.with_columns(
            list_items(cells).list.join(", ").replace("", None)
            for cells in metadata
            if cells.str.starts_with("[").any()
        ),
    )
