"""Real sentences that stand for a group."""

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.describe.openings import Openings

COUNT = 5
_SHORTLIST = 8
_REQUEST = (
    r"(?i)\b(?:i|we)(?:'d| would| am|'m| was)? (?:like|need|want|look|try|wonder|hop)"
    r"|\b(?:can|could) (?:you|i)\b|\b(?:can'?t|won'?t|isn'?t|not|n't)\b|\?"
)


def shortlist(openings: Openings, salient: pl.DataFrame) -> pl.DataFrame:
    """Each reason's best distinct sentences, best first, with `reason`, `text` and `customer`."""
    worded = (
        openings.words.filter("content")
        .unique(["sentence", "term"])
        .join(salient.rename({"key": "term"}), on=["reason", "term"])
        .group_by("sentence")
        .agg(
            worth=(pl.col("salience") * 1e6).cast(pl.Int64).sum(),
            gist=pl.col("term").sort().str.join(" "),
        )
    )
    text = pl.col("text")
    words = text.str.count_matches(r"\s+|\p{Han}") + 1
    readable = (words / 6).clip(upper_bound=1) ** 2 / (words / 12).clip(lower_bound=1)
    request = 1 + text.str.contains(_REQUEST) / 2
    plain = 0.6 ** text.str.count_matches(r"\[[A-Z]+\]")
    return (
        openings.sentences.join(worded, on="sentence")
        .with_columns(score=pl.col("worth").sqrt() * pl.col("weight") * readable * request * plain)
        .sort("score", "sentence", descending=[True, False])
        .unique(["reason", "gist"], keep="first", maintain_order=True)
        # One conversation speaks twice only when the others have nothing more to say.
        .sort(pl.int_range(pl.len()).over("case") > 0, maintain_order=True)
        .group_by("reason", maintain_order=True)
        .head(_SHORTLIST)
        .select("reason", "text", "customer")
    )


def varied(listed: pl.DataFrame, vectors: Floats) -> tuple[str, ...]:
    """Typical of the shortlist, yet unlike each other. What customers said comes first."""
    similarity = vectors @ vectors.T
    worth = similarity.mean(axis=1) + 0.3 * listed["customer"].to_numpy()
    chosen = [int(worth.argmax())]
    while len(chosen) < min(COUNT, len(vectors)):
        gain = worth - 0.7 * similarity[chosen].max(axis=0)
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
    return tuple(listed[chosen].sort("customer", descending=True, maintain_order=True)["text"])
