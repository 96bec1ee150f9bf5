"""The sentences with which each reason's conversations begin. Names and key utterances use them."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from callsift.core.arrays import Ints
from callsift.core.corpus import MAY_BE_CUSTOMER
from callsift.text.language import languages_of
from callsift.text.language_names import ENGLISH
from callsift.text.lexicon import IDENTITY, is_content
from callsift.text.proper_names import proper_terms
from callsift.text.sentences import sentences
from callsift.text.tokens import ANY_PLACEHOLDER, Tokens
from callsift.text.words import words_of

_CASES = 150
_TURNS = 7
_SENTENCES = 12
_AGENT_WEIGHT = 0.3
_ENOUGH_CASES = 8
_FIRST = pl.col("row").is_first_distinct()
_IDENTIFYING = (
    r"(?i)\b(?:(?:my |the |full )?name(?: is|'s)"
    rf"|(?:\w+ )?(?:id|number|pin)\b(?: is|:)? ?(?:\d+|{ANY_PLACEHOLDER}))"
)


@dataclass(frozen=True)
class Openings:
    """A case is one reason in one conversation.

    `sentences` has the columns `sentence`, `reason`, `case`, `customer`, `language`, `weight` and
    `text`. `words` has a row for each of their tokens, in order, with `written`, `word`, `shown`,
    `term`, `content` and the sentence's columns but for its text.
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
                customer=MAY_BE_CUSTOMER,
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
        cases = rows.group_by("case").agg(pl.col("text").str.join(" ")).sort("case")
        cases = cases.select("case", language=languages_of(cases["text"]))
        said = sentences(rows.join(cases, on="case", maintain_order="left"))
        said = said.filter(pl.int_range(pl.len()).over(case) < _SENTENCES).with_row_index(
            "sentence"
        )
        languages = sorted({ENGLISH, *cases["language"]})
        words = pl.concat(_words(said.filter(language=it), it) for it in languages)
        substance = pl.col("sentence").is_in(words.filter("content")["sentence"].implode())
        # The first thing of substance that the customer says is usually the request.
        earlier = (pl.col("substance").cum_sum() - pl.col("substance")).over(case, "customer")
        standing = pl.when("customer").then(1.0).otherwise(_AGENT_WEIGHT)
        said = said.with_columns(substance=substance.cast(pl.Int64)).select(
            pl.exclude("substance"), weight=standing / (1 + earlier / 1.5)
        )
        words = said.drop("text")[words["sentence"]].hstack(words.drop("sentence"))
        checking = ~pl.col("customer") & pl.col("word").is_in(IDENTITY)
        return cls(said, words.with_columns(content=pl.col("content") & ~checking))

    def in_one_language(self) -> Openings:
        """Each reason's cases in the commonest language of all, or in its own if those are few."""
        cases = pl.col("cases")
        counts = self.sentences.group_by("reason", "language").agg(cases=pl.col("case").n_unique())
        enough = cases >= (cases.max().over("reason") / 4).clip(upper_bound=_ENOUGH_CASES)
        chosen = (
            counts.with_columns(total=cases.sum().over("language"))
            .filter(enough)
            .sort(-pl.col("total").cast(pl.Int64), "language")
            .unique("reason", keep="first")
        )
        said, words = (
            frame.join(chosen, on=["reason", "language"], how="semi", maintain_order="left")
            for frame in (self.sentences, self.words)
        )
        return Openings(said, words)


def _words(said: pl.DataFrame, language: str) -> pl.DataFrame:
    """The words of sentences that are all in one language."""
    found = _english(said["text"]) if language == ENGLISH else _other(said["text"], language)
    columns = ("written", "word", "shown", "term", "content")
    return found.select(said["sentence"].gather(found["row"]), *columns)


def _english(texts: pl.Series) -> pl.DataFrame:
    tokens = Tokens.of(texts.str.replace_all(_IDENTIFYING, ", "))
    content = is_content(tokens.words) & ~tokens.terms.is_in(proper_terms(tokens).to_list())
    kinds = pl.DataFrame({"written": tokens.written, "word": tokens.words, "term": tokens.terms})
    kinds = kinds.with_columns(shown="word", content=content)
    return kinds[tokens.ids].with_columns(row=tokens.owners)


def _other(texts: pl.Series, language: str) -> pl.DataFrame:
    """A word is `shown` as it is most often written in the middle of a sentence."""
    words, written = words_of(texts, language), pl.col("written")
    uses = words.with_columns(inner=written.shift(1).str.contains(r"^\w") & ~_FIRST)
    spellings = (
        uses.group_by("word", "written")
        .agg(pl.col("inner").sum(), uses=pl.len())
        .sort("inner", "uses", "written", descending=True)
        .unique("word", keep="first")
    )
    # German gives every noun a capital. Elsewhere it marks a place, a person or a brand.
    proper = written.str.contains(r"^\p{Lu}\p{Ll}+$") & (pl.col("inner") > 0) & (language != "de")
    spellings = spellings.select("word", shown=written, proper=proper)
    words = words.join(spellings, on="word", maintain_order="left")
    return words.with_columns(content=pl.col("content") & ~pl.col("proper"))
