"""Short phrases that could serve as a name."""

from typing import NamedTuple

import polars as pl

from callsift.describe.other_phrases import other_phrases
from callsift.text.language_names import ENGLISH

# Skipping these turns "my card was declined" into "card declined".
_SKIPPED = """
a an the my our your his her their this these those some any is are was were has have been
being it's really very so just still me keep keeps kept getting got
"""
_LINKS = ["to", "for", "on", "in", "with", "not", "too"]
_BEFORE = ["no", "too"]
_NOT = "never isn't isnt aren't wasn't haven't hasn't didn't doesn't doesnt won't wont"
_CANNOT = ["cannot", "cant", "couldn't"]
_AFTER = ["up", "down", "off", "back", "out"]
_BEFORE_VERB = ["need", "like", "want", "wanted", "trying", "help", "can", "could", "please"]
_ARTICLES = ["a", "an", "the", "my", "our", "your", "this", "these"]
_ATTACHING = ["with", "has", "have", "include", "includes", "offer", "offers", "serves", "serving"]
_DETAIL_WEIGHT = 0.4
_REACH = 5


class _Form(NamedTuple):
    applies: pl.Expr
    text: tuple[int, ...]  # the places of its words, in the name's order
    subject: tuple[int, ...]  # the places of those that carry its meaning
    end: int  # the last place that it reads


def phrases(words: pl.DataFrame) -> pl.DataFrame:
    """A row for each use of a phrase: its sentence's columns, `text`, `key` and three flags.

    `key` ignores word order, so "reset password" and "password reset" count together. `whole` is
    false where the phrase runs on, as "free" does in "free wifi". `acts` means that it opens with a
    verb, and `noun` that it closes a phrase that an article opens.
    """
    languages = words.filter(pl.col("language") != ENGLISH).group_by(
        "language", maintain_order=True
    )
    others = [other_phrases(own, language) for (language,), own in languages]
    return pl.concat([_english(words.filter(language=ENGLISH)), *others])


def _english(words: pl.DataFrame) -> pl.DataFrame:
    kept = _with_roles(words).filter(~pl.col("word").is_in(_SKIPPED.split()))
    before = pl.col("word").shift(1)
    # Left out, a negation would turn "never received my parcel" into its opposite.
    negation = pl.when(before.is_in(["not", "can't"])).then(before)
    ahead = {
        f"{name}{at}": pl.when(pl.col("sentence").shift(-at) == pl.col("sentence"))
        .then(pl.col(name).shift(-at))
        .otherwise(blank)
        for name, blank in (("word", pl.lit("")), ("term", pl.lit("")), ("content", False))
        for at in range(_REACH)
    }
    windows = kept.select(
        "reason", "case", "sentence", "weight", "verb", "noun", negation=negation, **ahead
    ).lazy()
    return pl.concat(
        windows.filter(form.applies).select(
            "reason",
            "case",
            "sentence",
            "weight",
            text=pl.concat_str(
                "negation", *(f"word{at}" for at in form.text), separator=" ", ignore_nulls=True
            ),
            key=pl.concat_list([f"term{at}" for at in form.subject]).list.sort().list.join(" "),
            whole=~_runs_on(form.end + 1) & (pl.col(f"word{form.end + 1}") != "of"),
            noun=pl.col("noun") & ~_runs_on(form.end + 1),
            acts=pl.col("verb") & (form.text[0] == 0),
        )
        for form in _forms()
    ).collect()


def _forms() -> list[_Form]:
    word = [pl.col(f"word{at}") for at in range(_REACH)]
    full = [pl.col(f"content{at}") for at in range(_REACH)]
    pair, of = full[0] & full[1], (word[1] == "of") & full[2]
    request = pl.col("verb") & pair
    runs_on = [_runs_on(at) for at in range(_REACH)]
    return [
        _Form(full[0], (0,), (0,), 0),
        _Form(pair, (0, 1), (0, 1), 1),
        _Form(pair & runs_on[2], (0, 1, 2), (0, 1, 2), 2),
        # "find a cheap restaurant" also counts as "find restaurant".
        _Form(request & runs_on[2] & ~runs_on[3], (0, 2), (0, 2), 2),
        _Form(request & runs_on[2] & runs_on[3] & ~runs_on[4], (0, 3), (0, 3), 3),
        _Form(full[0] & word[1].is_in(_LINKS) & full[2], (0, 1, 2), (0, 2), 2),
        # "status of my refund" counts as "refund status".
        _Form(full[0] & of & ~full[3], (2, 0), (0, 2), 2),
        _Form(full[0] & of & full[3], (2, 3, 0), (0, 2, 3), 3),
        _Form((word[0] == "out") & of, (0, 1, 2), (0, 2), 2),
        _Form(word[0].is_in(_BEFORE) & full[1], (0, 1), (0, 1), 1),
        _Form(full[0] & word[1].is_in(_AFTER) & ~full[2] & ~full[3], (0, 1), (0, 1), 1),
        _Form(word[0].is_in(["log", "sign"]) & (word[1] == "in"), (0, 1), (0, 1), 1),
    ]


def _runs_on(at: int) -> pl.Expr:
    """In "find a train leaving at six", the request ends with the train."""
    participle = pl.col(f"word{at}").str.contains("(?:ing|ed)$") & (at > 1)
    return pl.col(f"content{at}") & ~(pl.col("verb") & participle)


def _with_roles(words: pl.DataFrame) -> pl.DataFrame:
    """Marks what the speaker wants done: the word after "I'd like to", "can you" and the like."""
    word = pl.col("word")
    wanted = word.shift(1).is_in(["to", "me", "you", "i"]) & word.shift(2).is_in(_BEFORE_VERB)
    article = word.shift(1).is_in(_ARTICLES)
    seeking = (word == "for") & word.shift(1).is_in(["looking", "searching"])
    # In "a hotel with free parking", the parking is a detail of the request.
    attached = word.shift(1).is_in(_ATTACHING) & pl.col("content")
    detail = (attached | attached.shift(1)).fill_null(False)
    return words.with_columns(
        weight=pl.when(detail).then(_DETAIL_WEIGHT).otherwise(1) * pl.col("weight"),
        word=pl.when(seeking)
        .then(pl.lit("find"))
        .otherwise(word.replace(_NOT.split(), ["not"]).replace(_CANNOT, ["can't"])),
        term=pl.when(seeking).then(pl.lit("find")).otherwise("term"),
        content=pl.col("content") | seeking.fill_null(False),
        noun=(article | (article & pl.col("content")).shift(1)).fill_null(False),
        verb=(wanted | seeking).fill_null(False),
    )
