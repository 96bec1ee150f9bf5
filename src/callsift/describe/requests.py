"""The sentences in which customers ask for something."""

import polars as pl

from callsift.core.corpus import MAY_BE_CUSTOMER
from callsift.core.result import OTHER_ID
from callsift.describe.key_utterances import REQUEST
from callsift.text.lexicon import is_subject
from callsift.text.sentences import sentences
from callsift.text.tokens import Tokens
from callsift.text.words import are_empty_abroad

_FEWEST_TOKENS = 3


def customer_turns(turns: pl.DataFrame) -> pl.DataFrame:
    """Those that have a reason. A turn whose speaker is unknown may be a customer's."""
    kept = turns.filter(MAY_BE_CUSTOMER, pl.col("reason_id") != OTHER_ID)
    return kept.select("conversation_id", "reason_id", "text")


def requests(turns: pl.DataFrame) -> pl.DataFrame:
    """Of `customer_turns`: each reason's first real sentence, and later wishes and questions."""
    said = sentences(turns)
    tokens = Tokens.of(said["text"])
    subjects = tokens.count(is_subject(tokens.words))
    lengths = tokens.count(tokens.words.str.contains(r"^\w"))
    asks = said["text"].str.contains(REQUEST).to_numpy()
    real = (subjects > 0) & (lengths >= _FEWEST_TOKENS) & ~are_empty_abroad(said["text"])
    said = said.with_columns(asks=asks).filter(real)
    is_first = pl.struct("conversation_id", "reason_id").is_first_distinct()
    return said.filter(is_first | pl.col("asks")).drop("asks")
