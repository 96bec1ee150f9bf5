"""Which words name a place, a person or a brand, going by how the corpus capitalises them."""

import numpy as np
import polars as pl

from callsift.core.arrays import Flags, Ints
from callsift.text.tokens import Tokens


def proper_terms(tokens: Tokens) -> pl.Series:
    """Terms that often have a capital in mid-sentence. "Hotel" in "Hilton Hotel" counts less."""
    lower = tokens.written.str.contains(r"^\p{Ll}").to_numpy()[tokens.ids]
    capital = tokens.written.str.contains(r"^\p{Lu}\p{Ll}+$").to_numpy()[tokens.ids]
    follows = tokens.owners[1:] == tokens.owners[:-1]

    def uses(where: Flags) -> Ints:
        return np.bincount(tokens.ids[1:][where & follows], minlength=len(tokens.written))

    counts = pl.DataFrame(
        {
            "term": tokens.terms,
            "plain": uses(lower[1:] & (lower | capital)[:-1]),
            "leading": uses(capital[1:] & lower[:-1]),
            "trailing": uses(capital[1:] & capital[:-1]),
        }
    )
    # German, or text in title case, capitalises ordinary nouns too.
    if counts.select(pl.col("leading").sum() > 0.15 * pl.col("plain").sum()).item():
        return tokens.terms.clear()
    plain, leading, trailing = (pl.col(name).sum() for name in ("plain", "leading", "trailing"))
    proper = (leading > 0.3 * (leading + plain + 2)) | (trailing > 0.75 * (trailing + plain + 2))
    return counts.group_by("term").agg(proper=proper).filter("proper")["term"]
