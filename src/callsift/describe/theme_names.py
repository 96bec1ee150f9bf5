"""A theme's name, from the subjects in the names of its reasons."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.describe.descriptions import Descriptions
from callsift.text.language_names import ENGLISH
from callsift.text.tokens import stems

_MOST_SUBJECTS = 2
_MENTIONED = 0.15
_ENOUGH = 0.75


def theme_names(found: Descriptions, themes: Ints) -> list[str]:
    """A theme of one reason has that reason's name."""
    names, salient = found.names, found.salient
    result: list[str] = []
    for theme in range(int(themes.max()) + 1):
        members = np.flatnonzero(themes == theme).tolist()
        if len(members) == 1:
            result.append(names[members[0]])
            continue
        words = found.words.filter(pl.col("reason").is_in(members))
        language = min(words["language"].mode(), default=ENGLISH)
        words = words.filter(language=language)
        own = [names[member] for member in sorted(set(words["reason"]))]
        options = _options(own) if language == ENGLISH else _other_options(own, words, salient)
        options = options.filter(~pl.col("subject").is_in([*result, *_alone(names, themes)]))
        uses = salient.filter(pl.col("reason").is_in(members)).join(options, on="key")
        result.append((" and " if language == ENGLISH else " & ").join(_subjects(uses)))
    return result


def _alone(names: Sequence[str], themes: Ints) -> list[str]:
    return [names[at] for at in np.flatnonzero(np.bincount(themes)[themes] == 1).tolist()]


def _options(names: Sequence[str]) -> pl.DataFrame:
    """The names' words, and the pairs that they share, with how well each would do as a subject."""
    pairs = Counter(" ".join(pair) for name in names for pair in pairwise(name.split()))
    fitness = {word: 1.0 for name in names for word in name.split()}
    fitness |= {pair: 1.5 for pair, count in pairs.items() if count > 1}
    keys = [" ".join(sorted(stems(pl.Series(subject.split())))) for subject in fitness]
    return pl.DataFrame(
        [list(fitness), keys, list(fitness.values())],
        {"subject": pl.String, "key": pl.String, "fitness": pl.Float64},
        strict=False,
    )


def _other_options(
    names: Sequence[str], words: pl.DataFrame, salient: pl.DataFrame
) -> pl.DataFrame:
    """The phrases within the names. One word is no subject if it always runs on: "mot de passe"."""
    said = salient.filter(pl.col("reason").is_in(words["reason"].unique().implode()))
    uses = pl.Series([sum(f" {it} " in f" {name} " for name in names) for it in said["text"]])
    length = pl.col("key").first().str.count_matches(" ") + 1
    fitness = (0.3 + pl.col("whole").max()) * pl.col("uses").max() / length
    said = said.with_columns(uses=uses.cast(pl.Int64)).filter(pl.col("uses") > 0)
    return said.group_by("key").agg(subject=pl.col("text").min(), fitness=fitness.round(6))


def _subjects(uses: pl.DataFrame) -> list[str]:
    """The subject that most of the reasons share, and a second if that leaves many of them out."""
    noun = (0.05 + pl.col("noun").clip(upper_bound=0.3)) * pl.col("fitness")
    worth = ((pl.col("salience") * pl.col("size")).sqrt() * noun * 1e6).cast(pl.Int64)
    total = uses["reason"].n_unique()
    chosen: list[str] = []
    while len(chosen) < _MOST_SUBJECTS and uses["reason"].n_unique() > (1 - _ENOUGH) * total:
        ranked = uses.group_by("subject", "key").agg(worth=worth.sum())
        subject, key, _ = ranked.sort(-pl.col("worth"), "subject").row(0)
        chosen.append(subject)
        covered = uses.filter(pl.col("key") == key, pl.col("cover") >= _MENTIONED)
        uses = uses.filter(~pl.col("key").str.contains_any(key.split()))
        uses = uses.join(covered, on="reason", how="anti").filter(
            pl.col("noun") > 0.1 + pl.col("acts")
        )
    return chosen
