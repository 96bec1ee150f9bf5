"""Which term of the main language each term of another stands for, without a dictionary."""

import numpy as np
import polars as pl

from callsift.core.arrays import Floats, Ints, Sparse, centred_unit, presence, summing, unit
from callsift.core.encoder import Encoder

_TERMS = 2_000  # of each language
_FOREIGN = 4  # times as common as in the main language
_ROUNDS = 3
_COMPANY, _FREQUENCY = 2, 0.12  # beside the encoder's cosine
_RIVALS = 10
_FLOOR = -0.05


def counterparts(
    spellings: pl.Series, said: Sparse, owners: Ints, spoken: Ints, encoder: Encoder
) -> Ints:
    """For each column of `said`, which has a row for each turn: the one that it counts as.

    The encoder pairs the terms first. By those pairs their company can be compared, the terms that
    they are said with, and that mends what the encoder misreads in a word alone.
    """
    said.sum_duplicates()
    turns, conversations = presence(said), presence(summing(owners, len(spoken)) @ said)
    sizes = np.bincount(spoken)
    uses = (summing(spoken, len(sizes)) @ conversations).toarray()
    rates = uses / sizes[:, None]
    homes = np.where(rates.max(axis=0) > _FOREIGN * rates[0], rates.argmax(axis=0), 0)
    lists = [np.argsort(-own, kind="stable")[: min(_TERMS, (own > 1).sum())] for own in uses]
    main = lists[0] = lists[0][homes[lists[0]] == 0]
    found = np.arange(len(spellings))
    others = [language for language in range(1, len(sizes)) if len(lists[language])]
    if not len(main):
        return found
    meanings = {
        language: centred_unit(encoder.encode(spellings.gather(lists[language]).to_list()))
        for language in (0, *others)
    }
    places = np.full(len(found), -1)
    places[main] = np.arange(len(main))

    def company(language: int) -> Floats:
        glossing = summing(places[found], len(main)).T.tocsr()
        groups = turns[spoken[owners] == language], conversations[spoken == language]
        return unit(np.hstack([_company(rows, lists[language], glossing) for rows in groups]))

    for round_ in range(_ROUNDS + 1):
        usual = company(0) if round_ else None
        best, backers = np.full(len(main), _FLOOR), main.copy()
        for language in others:
            own, fit = lists[language], meanings[language] @ meanings[0].T
            if usual is not None:
                fit += _COMPANY * company(language) @ usual.T
            # A term that is near to everything is the counterpart of nothing.
            fit -= (_crowding(fit)[:, None] + _crowding(fit.T)) / 2
            fit -= _FREQUENCY * abs(np.log(rates[language, own])[:, None] - np.log(rates[0, main]))
            chosen = np.where(fit.max(axis=1) > _FLOOR, main[fit.argmax(axis=1)], own)
            found[own] = np.where(homes[own] == language, chosen, found[own])
            backers = np.where(fit.max(axis=0) > best, own[fit.argmax(axis=0)], backers)
            best = np.maximum(best, fit.max(axis=0))
    # A term that none chose would mark the main language. It joins the one nearest to it.
    lone = ~np.isin(main, found[np.concatenate([main[:0], *lists[1:]])])
    found[main[lone]] = found[backers[lone]]
    return found


def _company(rows: Sparse, terms: Ints, glossing: Sparse) -> Floats:
    """How much more often than by chance each term shares a row with each main term."""
    own, glossed = rows[:, terms], presence(rows @ glossing)
    chance = np.outer(own.sum(axis=0), (glossed.sum(axis=0) + 1) / rows.shape[0])
    excess = np.sqrt((own.T @ glossed).toarray() + 0.4) - np.sqrt(chance + 0.4)
    excess[glossing[terms].nonzero()] = 0  # or a pair would confirm itself
    return centred_unit(unit(excess))


def _crowding(fit: Floats) -> Floats:
    crowding: Floats = np.sort(fit, axis=1)[:, -_RIVALS:].mean(axis=1)
    return crowding
