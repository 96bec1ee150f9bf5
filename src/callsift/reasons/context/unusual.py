"""Groups of conversations that are more like each other than like the reasons they were given."""

from __future__ import annotations

import numpy as np

from callsift.cluster.graph import neighbour_graph, reassigned, ward_on_graph
from callsift.core.arrays import Flags, Floats, Ints, Sparse, summing, unit, unit_rows, with_values
from callsift.core.corpus import MAY_BE_CUSTOMER, Corpus
from callsift.reasons.context.pool import FEW, Survey
from callsift.reasons.context.vocabulary import Vocabulary
from callsift.text.tokens import Tokens

_SUSPECTS, _SMALL_REASON, _MANY = 0.125, 0.01, 0.0012  # of the pool
_FEWEST_TERMS = 3
_COPY, _AKIN = 0.35, 0.25
_STRIP = 256
_NEIGHBOURS, _GROUP, _SMALLEST_GROUP = 6, 20, 6


def unusual_groups(survey: Survey, pool: Corpus) -> list[Ints]:
    """Rows of the pool, the most promising group first."""
    count = len(pool)
    fits = _fits(survey, count)
    rows = np.argsort(fits, kind="stable")[: int(_SUSPECTS * count) + 1]
    rows = rows[_originals(pool.take(rows), survey.model.vocabulary, _MANY * count)]
    words = _weighted(summing(survey.owners, count) @ survey.matters, FEW * count)[rows]
    similarity = (words @ words.T).toarray()
    graph = neighbour_graph(similarity, _NEIGHBOURS)
    groups = reassigned(ward_on_graph(similarity, graph, len(rows) // _GROUP + 1), similarity)
    sizes = np.bincount(groups)
    sums = (summing(groups, len(sizes)) @ words).toarray()
    # The cosine with the group's own centre, less what each member adds to that centre.
    pairs = ((sums**2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    gains = np.sqrt(pairs.clip(0)) - np.bincount(groups, fits[rows]) / sizes
    best = np.argsort(-gains, kind="stable")
    return [rows[groups == group] for group in best if sizes[group] >= _SMALLEST_GROUP]


def _fits(survey: Survey, count: int) -> Floats:
    """Each conversation's cosine with the centres of its reasons."""
    matters, sizes = _weighted(survey.matters, FEW * count), survey.sizes
    centres = unit((summing(survey.states, len(sizes)) @ matters).toarray())
    # Rare reasons gather in a small one, and would then seem to fit it well.
    centres *= (sizes / (sizes + _SMALL_REASON * count))[:, None]
    centres[-1] = 0
    terms = np.diff(matters.indptr)
    cells = matters.data * centres[np.repeat(survey.states, terms), matters.indices]
    cosines: Floats = with_values(matters, cells).sum(axis=1)
    total = np.bincount(survey.owners, terms, count)
    fits = np.bincount(survey.owners, cosines * terms, count) / np.maximum(total, 1)
    return np.where(total >= _FEWEST_TERMS, fits, 1)


def _originals(suspects: Corpus, vocabulary: Vocabulary, many: float) -> Flags:
    """Near copies of one odd conversation would pass for a reason, and `many` of them are one.

    The customer's words decide, since agents may follow a script.
    """
    own = MAY_BE_CUSTOMER
    counted = suspects.turns.select(own | ~own.any().over("conversation")).to_series().to_numpy()
    phrases = vocabulary.look_up(Tokens.of(suspects.turns["text"])).phrases()
    said = _weighted(summing(np.where(counted, suspects.owners, -1), len(suspects)) @ phrases, 2)
    columns, kept = said.T.tocsr(), np.ones(len(suspects), np.bool_)
    for start in range(0, len(kept), _STRIP):
        for row, cosines in enumerate((said[start : start + _STRIP] @ columns).toarray(), start):
            is_copy = (cosines[:row][kept[:row]] >= _COPY).any()
            kept[row] = not is_copy or (cosines >= _AKIN).sum() >= many
    return kept


def _weighted(counts: Sparse, least: float) -> Sparse:
    """Each term that at least so many rows have, by its rarity, at unit length."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log(counts.shape[0] / np.maximum(spread, 1)) * (spread >= least)
    weighted = with_values(counts, rarity[counts.indices]).copy()
    weighted.eliminate_zeros()
    return unit_rows(weighted)
