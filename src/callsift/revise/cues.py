"""Words that mark the few conversations a sorter might take, so that it need not read the rest."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from callsift.core.arrays import Flags
from callsift.core.corpus import Corpus
from callsift.text.tokens import UNSPACED

# A long word's start stands for its other forms too.
_WORD = rf"[{UNSPACED}]{{2}}|\b\p{{Alphabetic}}{{4,7}}"
_COVERS = 3  # cues for each member, so that an unseen member is likely to have one
_FEWEST = 3
_MOST_CUES = 200
_LIFT = 8  # how much more of the members than of the others a further cue must bring
_COVERED = 0.97


def has_cue(corpus: Corpus, cues: Sequence[str]) -> Flags:
    """For each conversation."""
    found = corpus.turns["text"].str.contains_any(list(cues), ascii_case_insensitive=True)
    result: Flags = np.bincount(corpus.owners[found.to_numpy()], minlength=len(corpus)) > 0
    return result


def cues_for(members: Corpus, usual: Corpus) -> list[str]:
    """Words that the members have and few usual conversations do. Empty if none serve."""
    words = members.turns.select("conversation", word=pl.col("text").str.extract_all(_WORD))
    starts = words.explode("word", empty_as_null=False).select(
        "conversation", _folded(pl.col("word"))
    )
    known = starts.unique().filter(pl.len().over("word") >= _FEWEST)["word"].unique().sort()
    if known.is_empty():
        return []
    own, others = _uses(members, known), _uses(usual, known)
    lacking, strays = np.full(len(members), _COVERS), np.zeros(len(usual), np.bool_)
    gains, costs, cues = own.sum(axis=1), others.sum(axis=1), list[str]()
    while len(cues) < _MOST_CUES:
        worthy = gains / len(members) >= np.maximum(_LIFT * costs / len(usual), 1e-9)
        if not worthy.any():
            break
        best = int((worthy * gains / (costs + 0.01 * len(usual))).argmax())
        cues.append(known[best])
        costs -= others[:, others[best] & ~strays].sum(axis=1)
        strays |= others[best]
        lacking -= own[best]
        own[best] = False
        gains = own[:, lacking > 0].sum(axis=1)
    return sorted(cues) if (lacking < _COVERS).mean() >= _COVERED else []


def _folded(words: pl.Expr) -> pl.Expr:
    """As `has_cue` compares them: only ASCII letters lose their case."""
    is_ascii = words.str.len_bytes() == words.str.len_chars()
    return pl.when(is_ascii).then(words.str.to_lowercase()).otherwise(words)


def _uses(corpus: Corpus, words: pl.Series) -> Flags:
    """Whether each word is in each conversation."""
    found = pl.col("text").str.extract_many(
        words.to_list(), ascii_case_insensitive=True, overlapping=True
    )
    pairs = corpus.turns.select("conversation", word=found).explode("word", empty_as_null=False)
    places = pairs.select(
        _folded(pl.col("word")).cast(pl.Enum(words), strict=False).to_physical(), "conversation"
    )
    uses = np.zeros((len(words), len(corpus)), np.bool_)
    uses[tuple(places.drop_nulls().to_numpy().T)] = True
    return uses
