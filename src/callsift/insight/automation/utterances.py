"""The agents' sentences that do some work, as weighted terms."""

import numpy as np
import polars as pl

from callsift.insight.automation.details import SLOT_WORDS
from callsift.text.lexicon import is_content
from callsift.text.sentences import sentences
from callsift.text.tokens import ANY_PLACEHOLDER, Tokens
from callsift.text.words import are_empty_abroad

_COURTESY = "|".join(
    [
        r"(?:how|what) (?:else )?(?:can|may|could) (?:i|we) (?:help|assist|do for|be of)",
        r"(?:happy to|love to|i can|i will|i'll)(?: \w+)? (?:help|assist)|welcome to|my name is",
        r"^(?:hi|hello|hey|good \w+)\W+(?:this is |i'm |i am )?\[name\]",
        r"thanks?(?: you)?(?: \w+){0,2} for (?:your|\w+ing)",
        r"(?:one|a) (?:moment|minute|second|sec)\b(?:\W+\w+)?\W*$",
        r"sorry (?:to|for|about)\b|apolog\w+ for|\bi (?:\S+ ){0,2}understand",
        r"\bglad\b|(?:good|great) to hear|not a problem|all set|hope (?:that|this|it)",
        r"(?:any|some)thing (?:else|more|further)|(?:that|this) (?:be )?(?:all|everything)\b",
        r"any other (?:issue|concern)|further (?:help|assist)|\bquestions?\W*(?:today\W*)?$",
        r"(?:have|enjoy) (?:an?|the rest)\b.*\b(?:day|night|evening|afternoon|weekend|one)\W*$",
        r"^\W*(?:\w+\W+)?(?:no (?:problem|worries)|enjoy|take care|good luck)[^,]*$",
    ]
)
_DENIAL = r"^(?:no|not|cannot|unable|unfortunately|\w+n't)$"
_ASKING = "|".join(
    [
        r"[?\uff1f\u061f]",
        r"^(?:\w+\W+)?(?:what|which|how (?:many|much|long)|(?:can|could|may) (?:i|you))\b",
        r"(?:please|need you to) (?:provide|tell|confirm|send|share|verify|enter|specify)",
        r"(?:need|require|give me) (?:your|the following|to know)",
        r"^(?:\w+\W+)?(?:and |also\W+)?your\b.*please\W*$",
    ]
)
_WRAPPED = r"([\w,])[ \r]*\n *(\p{Ll})"
_FLAWS = (
    r"^\p{Ll}",
    r"[\w:,>]$| [?.,]",
    r"\d",
    r"(?i)\b(?:sorry|apolog|unfortunately|cannot|no\b|not\b)|n['\u2019]t\b",
    r"\[NAME\]",
    r"(?i)^(?:and|but|so|however|yes|no)\b",
    r"(?i)^[\w ]{2,13}[,-]|^(?:thank|ok|alright)|\balso\b",
)
_FILLER = 0.2
_ANSWER, _MASKED_ANSWER = 0.35, 0.7
_ANSWER_CHARACTERS = 80


def utterances(turns: pl.DataFrame) -> pl.DataFrame:
    """Each with `asks`, the customer's `answer`, its `seconds` and its `place` in the case."""
    speaker, text = pl.col("speaker"), pl.col("text")
    agent, customer = speaker.eq_missing("agent"), speaker.eq_missing("customer")
    turns = turns.with_columns(turn=(agent | (pl.col("case").diff() != 0)).cum_sum())
    answers = (
        turns.filter(customer)
        .group_by("turn")
        .agg(answer=text.str.join(" "), waited=pl.col("seconds").sum())
    )
    said = (
        sentences(turns.filter(agent).with_columns(text.str.replace_all(_WRAPPED, "$1 $2")))
        .join(answers, on="turn", how="left", maintain_order="left")
        .with_columns(lower=text.str.to_lowercase(), size=text.str.len_chars())
    )
    lower, size = pl.col("lower"), pl.col("size")
    tokens = Tokens.of(said["text"])
    content = tokens.count(is_content(tokens.words)) * ~are_empty_abroad(said["text"])
    slots = tokens.count(tokens.words.is_in(SLOT_WORDS))
    said = said.with_columns(asks=lower.str.contains(_ASKING), content=content, slots=slots)
    # A courtesy can share its sentence with a request: "Thanks for calling, what is your name?"
    courtesy = lower.str.contains(_COURTESY) & (pl.col("content") <= 3)
    courtesy &= ~(pl.col("asks") & lower.str.contains(r"your (?:\w+ )?(?:name|number|id)\b"))
    working = (pl.col("content") + pl.col("asks") * pl.col("slots") > 0) & ~courtesy
    spent = pl.col("seconds") + pl.col("waited").fill_null(0)
    return said.filter(working).select(
        "reason_id",
        "case",
        "turn",
        "text",
        "asks",
        "size",
        # A key utterance should be a whole sentence that suits any customer.
        polish=0.8 ** pl.sum_horizontal(text.str.contains(flaw) for flaw in _FLAWS),
        answer=pl.when("asks").then("answer").fill_null(""),
        seconds=spent * size / size.sum().over("turn"),
        place=((pl.int_range(pl.len()) + 0.5) / pl.len()).over("case"),
    )


def weighted_terms(said: pl.DataFrame) -> tuple[pl.DataFrame, frozenset[str]]:
    """Each sentence's `row` with each `term` and its `weight`; and the words that can be nouns."""
    tokens, answers = (
        Tokens.of(said["text"]),
        Tokens.of(said["answer"].str.head(_ANSWER_CHARACTERS)),
    )
    noun = is_content(tokens.words) | tokens.words.is_in(SLOT_WORDS)
    denies = tokens.words.str.contains(_DENIAL)  # "available" and "not available" are two branches
    own = np.where(noun | denies, 1, _FILLER * tokens.words.str.contains(r"^[\w?]").to_numpy())
    # Questions that draw the same kind of answer are alike, however they are put.
    masked = answers.written.str.contains(ANY_PLACEHOLDER)
    drawn = np.where(masked, _MASKED_ANSWER, _ANSWER * is_content(answers.words).to_numpy())
    terms = pl.concat(
        pl.DataFrame({"row": it.owners, "term": names.gather(it.ids), "weight": weights[it.ids]})
        for it, names, weights in (
            (tokens, tokens.terms.set(denies, "not"), own),
            (answers, ">" + answers.terms, drawn),
        )
    ).filter(pl.col("weight") > 0)
    return (
        terms.group_by("row", "term").agg(pl.col("weight").max()),
        frozenset(tokens.words.filter(noun)) - {"when", "where", "who", "why", "much"},
    )
