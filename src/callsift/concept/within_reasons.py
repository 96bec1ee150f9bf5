"""The distinct things that customers ask for inside each reason.

This runs in every analysis, which leaves no time to encode the requests. So a concept is a telling
phrase, with the requests that use it or a phrase that means the same.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.core.encoder import Encoder
from callsift.describe.descriptions import written
from callsift.describe.names import candidates
from callsift.describe.openings import Openings
from callsift.describe.phrases import phrases
from callsift.describe.requests import customer_turns, requests
from callsift.describe.salience import salience

_CASES, _FEWEST_CASES, _TURNS = 2200, 20, 5
_CANDIDATES, _CONCEPTS, _EXAMPLES = 16, 6, 3
_LEAST_SHARE = 0.04
_SYNONYMS, _ENCODED = 0.7, 160
_SCHEMA = pl.Schema(
    dict.fromkeys(("reason_id", "concept_id", "name"), str)
    | {"conversations": int, "share": float, "examples": str}
)


@dataclass
class _Concept:
    name: str
    terms: set[str]
    sentences: set[int]


def cases_for_concepts(reasons: int) -> int:
    """How many of each reason are looked at."""
    return max(_FEWEST_CASES, _CASES // max(reasons, 1))


def reason_concepts(cases: pl.DataFrame, sizes: pl.DataFrame, encoder: Encoder) -> pl.DataFrame:
    """Each reason's concepts, commonest first, from its cases' turns and its `conversations`.

    `share` is of the reason's conversations, which can ask for several things or for none of them.
    In a large reason, it and `conversations` are estimates from a sample.
    """
    sample, reasons = _sample(cases, sizes)
    asked = requests(sample).with_columns(
        speaker=pl.lit("customer"), conversation="conversation_id"
    )
    if asked.is_empty():
        return pl.DataFrame(schema=_SCHEMA)
    owners = asked["reason_id"].replace_strict(reasons["reason_id"], range(reasons.height))
    openings = Openings.of(asked, owners.to_numpy())
    uses = phrases(openings.words)
    options = candidates(salience(uses, openings.sentences), _CANDIDATES).join(
        uses.group_by("reason", "key").agg("sentence"), on=["reason", "key"], maintain_order="left"
    )
    said_in, texts = (openings.sentences[name].to_list() for name in ("case", "text"))
    found = {
        reason: list(_distinct(own, said_in, reasons["sampled"][reason]))
        for (reason,), own in options.group_by("reason", maintain_order=True)
    }
    # Reasons are largest first, so those are the ones whose synonyms are joined.
    names = [concept.name for concepts in found.values() for concept in concepts][:_ENCODED]
    vectors = dict(zip(names, encoder.encode(names) if names else (), strict=True))
    rows = []
    for reason, concepts in found.items():
        reason_id, sampled, size = reasons.row(reason)
        sized = [
            (len({said_in[at] for at in each.sentences}), each)
            for each in _joined(concepts, vectors)
        ]
        for number, (count, concept) in enumerate(sorted(sized, key=lambda it: -it[0]), 1):
            count = round(count * size / sampled)
            examples = _examples(concept, texts)
            rows.append(
                (reason_id, f"{reason_id}.{number}", concept.name, count, count / size, examples)
            )
    table = pl.DataFrame(rows, _SCHEMA, orient="row")
    names = written(table["name"].to_list(), openings.words)
    return table.with_columns(pl.col("share").round(4), name=pl.Series(names, dtype=pl.String))


def _sample(cases: pl.DataFrame, sizes: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The first customer turns of the first cases, and each reason's `sampled` and true size."""
    chosen = cases.filter(pl.col("draw") < cases_for_concepts(sizes.height))
    reasons = (
        chosen.group_by("reason_id")
        .agg(sampled=pl.col("case").n_unique())
        .join(sizes.select("reason_id", "conversations"), on="reason_id")
        .sort("conversations", "reason_id", descending=[True, False])
    )
    said = customer_turns(chosen.with_columns(conversation_id="case"))
    return said.filter(pl.int_range(pl.len()).over("conversation_id") < _TURNS), reasons


def _distinct(options: pl.DataFrame, cases: list[int], sampled: int) -> Iterator[_Concept]:
    """The best phrase takes its requests, then the best of the rest, and so on."""
    left = [
        (score / len(set(said)), _Concept(name, set(key.split()), set(said)))
        for name, key, score, said in options.select("text", "key", "score", "sentence").rows()
    ]
    # One word is mostly the reason's own subject, which would take every request.
    left = [each for each in left if len(each[1].terms) > 1] or left[:1]
    for _ in range(_CONCEPTS):
        least = max(2, _LEAST_SHARE * sampled)
        left = [each for each in left if len({cases[at] for at in each[1].sentences}) >= least]
        if not left:
            return
        best = max(left, key=lambda each: each[0] * len(each[1].sentences))[1]
        left = [each for each in left if each[1] is not best]
        for _, other in left:
            if other.terms < best.terms or other.terms > best.terms:
                best.sentences |= other.sentences
        for _, other in left:
            other.sentences -= best.sentences
        yield best


def _joined(concepts: list[_Concept], vectors: dict[str, Floats]) -> list[_Concept]:
    kept: list[_Concept] = []
    for concept in concepts:
        own = vectors.get(concept.name)
        likeness = [
            np.sum(own * vectors[each.name])
            for each in kept
            if own is not None and each.name in vectors
        ]
        if max(likeness, default=0) >= _SYNONYMS:
            kept[int(np.argmax(likeness))].sentences |= concept.sentences
        else:
            kept.append(concept)
    return kept


def _examples(concept: _Concept, texts: list[str]) -> str:
    """Those with the name's words come first, then those of a readable length."""

    def awkwardness(text: str) -> tuple[int, int, str]:
        return sum(term not in text.lower() for term in concept.terms), abs(len(text) - 50), text

    said = sorted((" ".join(texts[at].split()) for at in concept.sentences), key=awkwardness)
    return "\n".join(list({text.lower().rstrip(".?!"): text for text in said}.values())[:_EXAMPLES])
