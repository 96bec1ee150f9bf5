"""Tells agents from customers by what they say.

A first guess comes from English cues, from who says more, and from names that recur. Then the
corpus teaches itself: each conversation is judged by the words that the two sides use in all the
others, until the roles settle. That corrects the first guess, in any language.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np
import polars as pl
from numpy.typing import NDArray

from callsift.core.shelf import Shelved
from callsift.core.threads import in_order, in_parallel
from callsift.read.roles.words import is_anonymous
from callsift.read.runs import THREADS, Store

_AGENT_CUES = (
    r"\b(?:(?:can|may|could) i (?:help|assist|have|get|ask|take) (?:you|your)|how (?:can|may) i"
    r"|help you|assist|thanks?(?: you)? for (?:calling|contacting|reaching|waiting|holding)"
    r"|anything else|let me|one moment|would you like|do you (?:want|need|prefer)|for you|your"
    r"|sorry (?:to hear|for|about)|apolog\w+|you'?re welcome|welcome to|please (?:provide|confirm)"
    r"|unfortunately|our|we have|have a (?:great|good|nice|wonderful)|happy to)\b"
)
_CUSTOMER_CUES = (
    r"\b(?:i (?:want|need|would like|have a|was|ordered|bought|forgot|lost|got|can'?t|cannot)"
    r"|i'?d like|(?:i'?m|i am) (?:looking|trying|calling about)|my|help me|tell me|for me"
    r"|how (?:do|much|long)|can i|that'?s all|thanks)\b"
)
_OPENING, _CLOSING = 200, 50  # characters of each party that are read
_ROUNDS = 12
_TRUST = 0.5  # words are far from independent witnesses
_SURE_ALONE = 2.0
_BUCKETS = 2**20
_LABEL = pl.coalesce("name", "speaker")

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]  # of each word among agents, and among customers


def inferred(
    parts: Sequence[Shelved], turns: Callable[[int], pl.DataFrame], store: Store
) -> list[pl.Series]:
    """For each part, a role for each party, or null where nothing tells.

    `turns` gives a part's `party` and `text`.
    """
    coded = pl.Categorical(pl.Categories.random())
    labels = [_people(part()).select(_LABEL.cast(coded)) for part in parts]
    seen = _times_seen(pl.concat(labels).to_series())
    firsts = list(accumulate(map(len, labels), initial=0))

    def heard(part: int) -> tuple[Shelved, Shelved]:
        store.tell(f"Finding the roles: {part / len(parts):.0%}")
        said = turns(part).group_by("party").agg(pl.col("text").str.join(" ")).sort("party")["text"]
        people, text = _people(parts[part]().with_columns(said=said)), pl.col("said")
        gist = text.str.head(_OPENING) + " " + text.str.slice(_OPENING).str.tail(_CLOSING)
        people = people.with_columns(
            gist=gist.str.to_lowercase().str.replace_all("\u2019", "'"),
            seen=seen[firsts[part] : firsts[part + 1]],
        )
        facts = people.select("party", "conversation", "role", "bots", prior=_prior(people))
        return store.put(facts), store.put(_telling_words(people))

    def judged(part: int) -> tuple[Floats, Counts]:
        people, (rows, words) = found[part][0](), (it.to_numpy() for it in found[part][1]())
        odds = people["prior"].to_numpy()
        if sides:
            odds = odds + _TRUST * _evidence(rows, words, sides[part], counts)
        own = _sides(people, odds)
        return own, np.array(
            [np.bincount(words[own[rows] == it], minlength=_BUCKETS) for it in (1, -1)]
        )

    found = in_parallel(heard, range(len(parts)), THREADS)
    sides, counts = list[Floats](), np.zeros((2, _BUCKETS), np.int64)
    for _ in range(_ROUNDS + 1):
        new, totals = [], np.zeros_like(counts)
        for own, used in in_order(judged, range(len(parts)), THREADS):
            new.append(own)
            totals += used
        is_settled = bool(sides) and all(map(np.array_equal, sides, new))
        sides, counts = new, totals
        if is_settled:
            break
    names = (
        pl.Series(own).replace_strict({1: "agent", -1: "customer"}, default=None) for own in sides
    )
    return [
        part()["role"].clone().scatter(people()["party"], own.cast(pl.String))
        for part, (people, _), own in zip(parts, found, names, strict=True)
    ]


def _people(parties: pl.DataFrame) -> pl.DataFrame:
    role = pl.col("role")
    return parties.with_columns(
        label=_LABEL, bots=(role == "bot").any().over("conversation")
    ).filter(role.ne_missing("bot"), role.is_not_null() | _LABEL.is_not_null())


def _times_seen(labels: pl.Series) -> pl.Series:
    """How many people have each one's label. Null for a label that names nobody."""
    distinct, label = labels.drop_nulls().unique(), pl.col(labels.name)
    unnamed = distinct.filter(pl.Series(map(is_anonymous, distinct), dtype=pl.Boolean))
    return (
        labels.to_frame()
        .select(pl.when(~label.is_in(unnamed.implode())).then(pl.len().over(label)))
        .to_series()
    )


def _prior(people: pl.DataFrame) -> Floats:
    """Roughly the log odds that each is an agent."""
    gist = pl.col("gist")
    cues = (
        gist.str.count_matches(_AGENT_CUES).sqrt() - gist.str.count_matches(_CUSTOMER_CUES).sqrt()
    )
    size = (pl.col("said").str.len_chars() + 20).log()
    odds = 2 * cues + _lead(size) + 1.5 * pl.col("seen").log().fill_null(0)
    return people.select(odds.round(9)).to_series().to_numpy()


def _lead(value: pl.Expr) -> pl.Expr:
    return value - value.mean().over("conversation")


def _telling_words(people: pl.DataFrame) -> pl.DataFrame:
    """Pairs of a person and a word that nobody else in that conversation uses.

    Labels count as words, as a recorder may always put the agent on one channel.
    """
    label = pl.col("label").str.replace_all(r"\s", "_").fill_null("")
    spaced = pl.col("gist").str.replace_many(list(".,!?\n"), [" ", " ", " ! ", " ? ", " "])
    text = pl.format("{} 1:{} 2:{} 3:{}", spaced, label, label, label)
    tokens = people.select(pl.int_range(pl.len()).alias("row"), word=text.str.split(" ")).explode(
        "word"
    )
    tokens = tokens.filter(pl.col("word") != "")
    rows, words = tokens["row"].to_numpy(), (tokens["word"].hash() % _BUCKETS).to_numpy()
    owners = people["conversation"].to_numpy().astype(np.int64)
    firsts = np.searchsorted(owners, owners)
    # One sortable number: the conversation's first row, the word, and the person within it.
    within = np.minimum(rows - firsts[rows], 255)
    codes = np.sort((firsts[rows] * _BUCKETS + words.astype(np.int64)) * 256 + within)
    codes = codes[np.diff(codes, prepend=-1) != 0]
    pairs = codes >> 8
    codes = codes[(np.diff(pairs, prepend=-1) != 0) & (np.diff(pairs, append=-1) != 0)]
    found = {"row": (codes >> 8) // _BUCKETS + (codes & 255), "word": (codes >> 8) % _BUCKETS}
    return pl.DataFrame(found).cast(pl.UInt32)


def _evidence(
    rows: NDArray[np.int64], words: NDArray[np.int64], sides: Floats, counts: Counts
) -> Floats:
    """Naive Bayes, with each person's own words taken out of the counts that judge them."""
    side = sides[rows]
    odds = np.zeros(len(rows))
    totals = np.maximum(counts.sum(axis=1), 1)
    for sign, uses, total in zip((1, -1), counts, totals, strict=True):
        odds += sign * np.log1p((uses[words] - (side == sign)) * (totals.sum() / 2 / total))
    return np.bincount(rows, odds, minlength=len(sides)).astype(np.float64)


def _sides(people: pl.DataFrame, odds: Floats) -> Floats:
    """1 for an agent, -1 for a customer. Two or more people include one of each."""
    known = pl.col("role").replace_strict({"agent": 1, "customer": -1}, default=None)
    open_odds = pl.when(known.is_null()).then(pl.col("odds"))
    most, least, own = pl.col("most"), pl.col("least"), pl.col("odds")
    facts = people.select("conversation", "role", "bots", odds=pl.Series(odds)).with_columns(
        most=open_odds.max().over("conversation"),
        least=open_odds.min().over("conversation"),
        agents=(known == 1).any().over("conversation"),
        customers=(known == -1).any().over("conversation"),
    )
    agents, customers = pl.col("agents"), pl.col("customers")
    guess = (
        pl.when(~customers & pl.col("bots") & (own == least) & (own < _SURE_ALONE))
        .then(-1)
        .when(~agents & ~customers & (most == least))
        .then(own.sign() * (own.abs() > _SURE_ALONE))
        .when(~customers & (own == least))
        .then(-1)
        .when(~agents & (own == most))
        .then(1)
        .otherwise((own > -_SURE_ALONE) * 2 - 1)
    )
    return facts.select(known.fill_null(guess).cast(pl.Float64)).to_series().to_numpy()
