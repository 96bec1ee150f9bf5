"""The sentences with which each reason's conversations begin. Names and key utterances use them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.text.lexicon import IDENTITY, is_content
from callsift.text.proper_names import proper_terms
from callsift.text.sentences import sentences
from callsift.text.tokens import ANY_PLACEHOLDER, Tokens

_CASES = 150
_TURNS = 7
_SENTENCES = 12
_AGENT_WEIGHT = 0.3
_IDENTIFYING = (
    r"(?i)\b(?:(?:my |the |full )?name(?: is|'s)"
    rf"|(?:\w+ )?(?:id|number|pin)\b(?: is|:)? ?(?:\d+|{ANY_PLACEHOLDER}))"
)


@dataclass(frozen=True)
class Openings:
    """A case is one reason in one conversation.

    `sentences` has the columns `sentence`, `reason`, `case`, `customer`, `weight` and `text`.
    `words` has a row for each of their tokens, in order, with `word`, `term`, `written`, `content`
    and the sentence's columns but for its text.
    """

    sentences: pl.DataFrame
    words: pl.DataFrame

    @classmethod
    def of(cls, turns: pl.DataFrame, turn_reasons: Ints) -> Openings:
        case = pl.col("case")
        rows = (
            turns.select(
                "conversation",
                "text",
                customer=(pl.col("speaker") == "customer").fill_null(True),
                reason=pl.Series(turn_reasons, dtype=pl.Int64),
            )
            .filter(pl.col("reason") >= 0)
            .filter(pl.col("conversation").rank("dense").over("reason") <= _CASES)
            .select(
                pl.exclude("conversation"),
                case=pl.col("conversation").cast(pl.Int64) * 2**32 + pl.col("reason"),
            )
            .filter(pl.int_range(pl.len()).over(case) < _TURNS)
        )
        said = sentences(rows).filter(pl.int_range(pl.len()).over(case) < _SENTENCES)
        tokens = Tokens.of(said["text"].str.replace_all(_IDENTIFYING, ", "))
        content = is_content(tokens.words) & ~tokens.terms.is_in(proper_terms(tokens).to_list())
        has_content = tokens.count(content) > 0
        # The first thing of substance that the customer says is usually the request.
        earlier = (pl.col("substance").cum_sum() - pl.col("substance")).over(case, "customer")
        standing = pl.when("customer").then(1.0).otherwise(_AGENT_WEIGHT)
        said = (
            said.with_columns(substance=has_content.astype(np.int64))
            .select(pl.exclude("substance"), weight=standing / (1 + earlier / 1.5))
            .with_row_index("sentence")
        )
        kinds = pl.DataFrame(
            {
                "written": tokens.written,
                "word": tokens.words,
                "term": tokens.terms,
                "content": content,
            }
        )
        words = said.drop("text")[tokens.owners].hstack(kinds[tokens.ids])
        checking = ~pl.col("customer") & pl.col("word").is_in(IDENTITY)
        return cls(said, words.with_columns(content=pl.col("content") & ~checking))
