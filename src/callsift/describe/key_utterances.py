"""Real sentences that stand for a group."""

import numpy as np
import polars as pl

from callsift.describe.openings import Openings
from callsift.text.tokens import ANY_PLACEHOLDER, UNSPACED

_COUNT = 5
_SHORTLIST = 15
_VARIETY = 0.6
REQUEST = (
    r"(?i)\b(?:i|we)(?:'d| would| am|'m| was)? (?:like|need|want|look|try|wonder|hop)"
    r"|\b(?:can|could) (?:you|i)\b|\b(?:can'?t|won'?t|isn'?t|not|n't)\b|[?\uff1f\u061f]"
    r"|\b(?:möchte|brauche|nicht|voudrais|souhaite|veux|quiero|quisiera|necesito|quero|gostaria"
    r"|preciso|não|vorrei|voglio|wil|niet|istiyorum|хочу|нужно|أريد|רוצה|चाहता|चाहती)\b"
    "|[想没]|我要|需要|怎么|たい|ません|싶"
)


def shortlist(openings: Openings, salient: pl.DataFrame) -> pl.DataFrame:
    """Each reason's best distinct sentences, best first. A `gist` lists a sentence's terms."""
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
    words = text.str.count_matches(rf"\s+|[{UNSPACED}]{{1,2}}") + 1
    readable = (words / 6).clip(upper_bound=1) ** 2 / (words / 12).clip(lower_bound=1)
    request = 1 + text.str.contains(REQUEST) / 2
    plain = 0.6 ** text.str.count_matches(ANY_PLACEHOLDER)
    return (
        openings.sentences.join(worded, on="sentence")
        .with_columns(score=pl.col("worth") ** 0.8 * pl.col("weight") * readable * request * plain)
        .sort("score", "sentence", descending=[True, False])
        .filter(text.str.to_lowercase().is_first_distinct().over("reason"))
        # A conversation or a set of terms comes twice only when there is nothing else.
        .sort(
            ~pl.col("gist").is_first_distinct().over("reason"),
            ~pl.col("case").is_first_distinct(),
            maintain_order=True,
        )
        .group_by("reason", maintain_order=True)
        .head(_SHORTLIST)
        .select("reason", "text", "gist", "customer", "score")
    )


def varied(listed: pl.DataFrame) -> tuple[str, ...]:
    """High on one reason's shortlist, yet worded unlike each other. Customers' words come first."""
    gists = [set(gist.split()) for gist in listed["gist"]]
    overlap = np.array([[len(one & other) / len(one | other) for other in gists] for one in gists])
    scores = listed["score"].to_numpy()
    gain = worth = listed["customer"].to_numpy() / 2 + scores / scores.max(initial=1e-9)
    chosen: list[int] = []
    while len(chosen) < min(_COUNT, len(gists)):
        chosen.append(int(gain.argmax()))
        gain = worth - _VARIETY * overlap[chosen].max(axis=0)
        gain[chosen] = -np.inf
    return tuple(listed[chosen].sort("customer", descending=True, maintain_order=True)["text"])
