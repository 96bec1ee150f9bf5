"""Which language each conversation or sentence is in."""

from collections import Counter
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.core.corpus import Corpus
from callsift.text.language_names import ENGLISH, NAMES
from callsift.text.tokens import ANY_PLACEHOLDER, UNSPACED

LANGUAGE_SAMPLE = 5_000  # sentences that are enough to tell the languages of all
_READ = 600  # characters of a text
_FEWEST_BYTES = 12  # that tell a language
_SPEAKS = 60  # bytes
_FOREIGN = 0.03  # of the texts, below which they are strays in an English corpus
_LANGUAGE, _FEWEST_TEXTS = 0.01, 3  # below which a language is a stray, or a misreading
_SURE = 50  # times as likely as English, which a few English keywords do not reach
_ROUNDS, _DOUBT = 20, 1e-9
_CODES = list(NAMES)
# Too close to be told apart in a few words.
_KIN = [("sr", "hr", "bs"), ("id", "ms")]
# Common in English and, unlike "in", "to" or "was", in no other language.
_ENGLISH_SIGNS = """
about and any are at been can could did does from get got has have hello help how it like look much
my need not please should that thank thanks the there they this today want what when where which
who why with would yes you your
"""
_PLAIN, _FEW = 4, 12  # words to a sign
_NEW_WORDS = 0.5
_WORD = rf"[{UNSPACED}]|[\p{{L}}\p{{M}}--[{UNSPACED}]]+"


def conversation_languages(corpus: Corpus) -> pl.Series:
    """`languages_of` the conversations. The customer decides: a bot may greet all in English."""
    own = (pl.col("speaker") == "customer").fill_null(False)
    hardly_speaks = (pl.col("text").str.len_bytes() * own).sum().over("owner") < _SPEAKS
    said = corpus.turns.with_columns(owner=corpus.owners).filter(own | hardly_speaks)
    joined = said.group_by("owner").agg(pl.col("text").str.head(_READ).head(20).str.join(" "))
    texts = pl.repeat("", len(corpus), eager=True).scatter(joined["owner"], joined["text"])
    return languages_of(texts)


def languages_of(texts: pl.Series) -> pl.Series:
    """The code of each text's language, among those that the texts have more than strays of.

    A stray, and a text too short to tell, gets the likeliest of those. Plain English is known
    without loading the identifier.
    """
    texts = _wording(texts)
    english = pl.repeat(ENGLISH, len(texts), eager=True)
    foreign = _may_be_foreign(texts)
    if foreign.sum() <= _FOREIGN * len(texts):
        return english
    chances = _chances(texts)
    foreign &= pl.Series(chances.max(axis=1) > _SURE * chances[:, _CODES.index(ENGLISH)])
    if foreign.sum() <= _FOREIGN * len(texts):
        return english
    telling = chances[texts.str.len_bytes().to_numpy() >= _FEWEST_BYTES]
    # Each text is read in the light of the others, so a stray misreading makes no language.
    shares = np.ones(len(_CODES))
    for _ in range(_ROUNDS):
        shares = shares * (1 / (telling @ shares) @ telling) / len(telling)
    counts = np.bincount((telling * shares).argmax(axis=1), minlength=len(_CODES))
    shares[counts < min(max(_LANGUAGE * len(telling), _FEWEST_TEXTS), counts.max())] = 0
    found = pl.Series(_CODES).gather((chances * shares).argmax(axis=1))
    return found if ((found != ENGLISH) & foreign).sum() > _FOREIGN * len(texts) else english


def shares_of(languages: pl.Series) -> dict[str, float]:
    """Largest first."""
    counts = Counter(languages.sort())
    return {code: count / len(languages) for code, count in counts.most_common()}


def _wording(texts: pl.Series) -> pl.Series:
    no_language = rf"{ANY_PLACEHOLDER}|[!-~]*(?:@|://)[!-~]*|\d+"
    plain = texts.fill_null("").str.head(_READ).str.replace_all(no_language, "")
    return plain.str.to_lowercase().str.strip_chars()


def _may_be_foreign(texts: pl.Series) -> pl.Series:
    """Texts with few English signs, and mostly words that the texts with many such signs lack."""
    words, signs = pl.col("words"), pl.col("signs")
    rows = pl.DataFrame({"words": texts.str.extract_all(_WORD)}).with_columns(
        signs=words.list.eval(pl.element().is_in(_ENGLISH_SIGNS.split())).list.sum(),
        long=texts.str.len_bytes() >= _FEWEST_BYTES,
    )
    plain = rows.filter(signs * _PLAIN >= words.list.len())["words"]
    known = plain.explode(empty_as_null=False).unique().implode()
    new = words.list.eval(~pl.element().is_in(known)).list.mean() > _NEW_WORDS
    return rows.select(pl.col("long") & new & (signs * _FEW < words.list.len())).to_series()


def _chances(texts: pl.Series) -> Floats:
    """For each text and language, going by that text alone."""
    chances = np.empty((len(texts), len(_CODES)), np.float32)
    for row, text in zip(chances, texts, strict=True):
        row[:] = itemgetter(*_CODES)(dict(_identifier().rank(text)))
    for family in _KIN:
        columns = [_CODES.index(code) for code in family]
        usual, together = columns[chances[:, columns].sum(axis=0).argmax()], chances[:, columns]
        chances[:, columns] = 0
        chances[:, usual] = together.sum(axis=1)
    return chances + _DOUBT


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_CODES)
    return identifier
