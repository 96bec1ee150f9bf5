"""Telling a conversation that no reason fits from one that is merely worded anew."""

import numpy as np

from callsift.core.arrays import Flags, Floats, Ints, Sparse, renumbered, summing
from callsift.core.corpus import Corpus
from callsift.reasons.context.segments import Segments
from callsift.reasons.context.vocabulary import Terms
from callsift.reasons.context.wording import Wording

NO_LIMIT = -1e9
_FOLDS = 5
_FEWEST_TRIED = 100
_LOST = 0.02  # of the unseen conversations that do have a known reason, at most
_OF_USUAL = 0.25
_OF_KNOWN, _FEWEST_TOKENS = 0.45, 12


def least_known(terms: Terms) -> float:
    """A share of known tokens that a new subject reaches, but a new language does not."""
    return _OF_KNOWN * np.count_nonzero(terms.columns >= 0) / max(len(terms.columns), 1)


def are_foreign(terms: Terms, corpus: Corpus, least: float) -> Flags:
    """Conversations whose few known words are known by chance."""
    starts = terms.tokens.offsets[corpus.offsets]
    sizes = np.diff(starts)
    new = np.bincount(corpus.owners[terms.tokens.owners[terms.columns < 0]], minlength=len(corpus))
    foreign: Flags = (sizes >= _FEWEST_TOKENS) & (sizes - new < least * sizes)
    for row in np.flatnonzero(foreign):  # One new word, however often it is said, is no language.
        own = slice(starts[row], starts[row + 1])
        _, firsts = np.unique(terms.tokens.ids[own], return_index=True)
        foreign[row] = np.mean(terms.columns[own][firsts] >= 0) < least
    return foreign


def fit_per_word(owners: Ints, gains: Floats, telling: Floats, sizes: Ints, count: int) -> Floats:
    """For each conversation, how much likelier its reasons make a word than the corpus does."""
    words = np.bincount(owners, np.minimum(telling, 1) * sizes, count)
    return np.bincount(owners, gains, count) / np.maximum(words, 1e-3)


def least_fit(
    phrases: Sparse, states: Ints, reasons: int, owners: Ints, telling: Floats, sizes: Ints
) -> float:
    """A fit that nearly all conversations reach when their own words are not counted."""
    held_out = owners % _FOLDS == 0
    rows = np.flatnonzero(held_out & (states >= 0) & (states < reasons))
    tried = renumbered(owners[rows])
    if reasons < 2 or tried.max(initial=0) < _FEWEST_TRIED:
        return NO_LIMIT
    wording = Wording.count(phrases, np.where(held_out, -1, states), reasons + 1)
    evidence = wording.evidence(phrases[rows], telling[rows])[:, :-1]
    segments = Segments(tried, states[rows])
    best = (summing(segments.of_turn, len(segments)) @ evidence).argmax(axis=1)
    gains = evidence[np.arange(len(rows)), best[segments.of_turn]]
    fits = fit_per_word(tried, gains, telling[rows], sizes[rows], int(tried.max()) + 1)
    return float(min(np.quantile(fits, _LOST), _OF_USUAL * np.median(fits)))
