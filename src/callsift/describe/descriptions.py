"""The steps from groups' sentences to their names and typical sentences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap

import polars as pl

from callsift.core.encoder import Encoder
from callsift.describe import key_utterances
from callsift.describe.names import choose_names
from callsift.describe.openings import Openings
from callsift.describe.phrases import phrases
from callsift.describe.salience import salience
from callsift.text.tokens import UNSPACED

_NO_SPACE = rf"([{UNSPACED}ー'\u2019]) "


@dataclass(frozen=True)
class Descriptions:
    names: list[str]  # the words as they are `shown`, and "" for a group with no phrase
    typical: list[tuple[str, ...]]
    salient: pl.DataFrame
    words: pl.DataFrame

    @classmethod
    def of(cls, openings: Openings, count: int, encoder: Encoder) -> Descriptions:
        openings = openings.in_one_language()
        salient = salience(phrases(openings.words), openings.sentences)
        listed = key_utterances.shortlist(openings, salient)
        typical = [key_utterances.varied(listed.filter(reason=at)) for at in range(count)]
        return cls(choose_names(salient, typical, encoder), typical, salient, openings.words)

    def written(self, names: Sequence[str]) -> list[str]:
        return written(names, self.words)


def written(names: Sequence[str], words: pl.DataFrame) -> list[str]:
    """With a capital at the start, and each word spelled as the customers spell it."""
    spellings = _spellings(words)
    dotted = set(words.filter(pl.col("language").is_in(["tr", "az"]))["shown"])

    def spelled(at: int, word: str) -> str:
        capital = "İ" if word[0] == "i" and word in dotted else word[0].title()
        return spellings.get(word, word if at else capital + word[1:])

    spaced = [" ".join(starmap(spelled, enumerate(name.split()))) for name in names]
    closed = pl.Series(spaced, dtype=pl.String).str.replace_all(_NO_SPACE, "$1")
    return closed.str.replace_all(" ?& ?", " & ").to_list()


def _spellings(words: pl.DataFrame) -> dict[str, str]:
    """Words such as "SIM" and "iPhone", unless the whole corpus is in capitals."""
    special = pl.col("written").str.contains(r".\p{Lu}")
    counts = words.filter("content").group_by("shown", "written").len()
    if 2 * counts.filter(special)["len"].sum() > counts["len"].sum():
        return {}
    usual = counts.filter(special, 2 * pl.col("len") > pl.col("len").sum().over("shown"))
    return dict(usual.select("shown", "written").rows())
