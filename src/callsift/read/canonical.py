"""A corpus as canonical JSON Lines, which read back as the same corpus."""

from collections.abc import Iterator

import polars as pl

from callsift.core.corpus import AnyCorpus, joined_texts

_BATCH_TURNS = 50_000


def lines(corpus: AnyCorpus) -> Iterator[bytes]:
    """Runs of whole lines, in UTF-8."""
    for batch in corpus.batches(_BATCH_TURNS):
        # Within a string every quote is escaped, so these can only be fields.
        turn = (
            pl.struct("speaker", "text", "start", "end")
            .struct.json_encode()
            .str.replace_many(['"speaker":null,', ',"start":null', ',"end":null'], [""])
        )
        lists = joined_texts(batch.turns.select(turn).to_series(), batch.owners, len(batch), ",")
        date = pl.col("date").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
        fields = (
            batch.conversations.with_columns(date, *batch.metadata).to_struct().struct.json_encode()
        )
        text = fields.str.strip_suffix("}") + ',"turns":[' + lists + "]}\n"
        # Some readers take these for line ends.
        breaks = ["\u2028", "\u2029", "\x85"]
        text = text.str.replace_many(breaks, [f"\\u{ord(mark):04x}" for mark in breaks])
        yield "".join(text).encode()
