"""What the turns say of an agent's work: which are part of it, their words and their times."""

from functools import partial

import numpy as np
import polars as pl

from callsift.core.corpus import AnyCorpus, Corpus
from callsift.core.threads import in_order

PUT_ASIDE_SECONDS = 3600
WORK = ("agent_turns", "agent_words", "customer_turns", "customer_words")
# Seconds for each of WORK, where no timed conversation says better. Typing runs at about 40 words
# a minute and speech at about 150; each turn adds time to think and look things up.
TYPED_PACE = (10.0, 1.5, 10.0, 1.0)
SPOKEN_PACE = (3.0, 0.45, 1.0, 0.45)
_BATCH_TURNS = 200_000


def activity(corpus: AnyCorpus, idle_seconds: float) -> pl.DataFrame:
    """For each conversation: `WORK`, `with_bot`, and `active_seconds` where its times tell."""
    work = partial(_activity, idle_seconds=idle_seconds)
    return pl.concat(in_order(work, corpus.batches(_BATCH_TURNS), 2), rechunk=True)


def work_of_turns() -> list[pl.Expr]:
    """`WORK` for each turn. One whose speaker is unknown is half the agent's."""
    text = pl.col("text").str
    # Scripts without spaces take three bytes a character, and two characters make about a word.
    unspaced = text.len_bytes() / 2 - text.len_chars()
    words = pl.max_horizontal(text.count_matches(" ", literal=True) + 1, unspaced)
    agent = (pl.col("speaker") == "agent").cast(pl.Float64).fill_null(0.5)
    values = (agent, agent * words, 1 - agent, (1 - agent) * words)
    return [value.alias(name) for name, value in zip(WORK, values, strict=True)]


def typing_seconds() -> pl.Expr:
    """What `WORK` takes at the usual pace of a chat."""
    return pl.sum_horizontal(pl.col(name) * s for name, s in zip(WORK, TYPED_PACE, strict=True))


def _activity(corpus: Corpus, idle_seconds: float) -> pl.DataFrame:
    turns = corpus.turns.with_columns(with_bot=_with_bot(corpus.turns))
    human = turns.filter(~pl.col("with_bot")).select(
        "conversation", "start", "end", *work_of_turns()
    )

    def total(table: pl.DataFrame, column: str) -> pl.Series:
        sums = np.bincount(table["conversation"], table[column].cast(pl.Float64), len(corpus))
        return pl.Series(column, sums, pl.Float64)

    table = pl.DataFrame([total(turns, "with_bot") > 0, *(total(human, name) for name in WORK)])
    spans = _spans(human, idle_seconds)
    measured, written, live, resumed, timed = (
        total(spans, name) for name in ("measured", "written", "live", "resumed", "timed")
    )
    # An exchange of emails shows when work was done, but not how long it took.
    telling = (measured > 0) & (live >= resumed)
    telling &= 2 * timed >= table["agent_turns"] + table["customer_turns"]
    return table.with_columns(active_seconds=(measured + written).set(~telling, None))


def _with_bot(turns: pl.DataFrame) -> pl.Series:
    """A bot's turns, and the customer's while a bot and no agent has the conversation."""
    speaker = pl.col("speaker")
    bot, agent = speaker.eq_missing("bot"), speaker.eq("agent").fill_null(True)
    if not turns.select(bot.any()).item():
        return turns.select(bot).to_series()
    place = pl.int_range(pl.len())
    joined, left = place.filter(agent).min(), place.filter(agent).max()
    before = (place < joined).fill_null(True)
    after = (bot & (place > left)).cum_max().fill_null(False)
    held = bot | after | (before & (bot & before).any())
    return turns.select(held.over("conversation")).to_series()


def _spans(turns: pl.DataFrame, idle_seconds: float) -> pl.DataFrame:
    """What each timed turn adds: seconds `measured`, or `written` if it resumes the work."""
    start, end = pl.col("start"), pl.col("end")
    ordered = (
        turns.with_columns(start=pl.coalesce(start, end), end=pl.max_horizontal(start, end))
        .filter(start.is_finite(), end.is_finite())
        .with_columns(end=pl.when(end - start > PUT_ASIDE_SECONDS).then(start).otherwise(end))
        .sort("conversation", "start", "end", maintain_order=True)
        # Turns of a call overlap, so a silence begins only when every earlier turn has ended.
        .with_columns(reached=end.cum_max().shift().over("conversation"))
    )
    silence = start - pl.col("reached")
    resumed = (silence > PUT_ASIDE_SECONDS).fill_null(False)
    waited = pl.when(~resumed).then(silence.clip(0, idle_seconds)).fill_null(0)
    return ordered.select(
        "conversation",
        measured=waited + (end - pl.max_horizontal(start, "reached")).clip(0),
        written=typing_seconds() * (resumed & (end == start)),
        live=silence.is_not_null() & ~resumed,
        resumed=resumed,
        timed=True,
    )
