"""From labelled turns to reasons with ids, names, themes and key utterances."""

from collections.abc import Sequence

import polars as pl

from callsift.core.arrays import Ints
from callsift.core.encoder import Encoder
from callsift.core.result import Reason
from callsift.describe import key_utterances
from callsift.describe.names import choose_names, distinct
from callsift.describe.openings import Openings
from callsift.describe.phrases import phrases
from callsift.describe.salience import salience
from callsift.describe.theme_names import theme_names
from callsift.text.tokens import UNSPACED


def describe_reasons(
    turns: pl.DataFrame, turn_reasons: Ints, themes: Ints, encoder: Encoder
) -> list[Reason]:
    """`themes` has each reason's theme. The first conversations of each reason speak for it."""
    if not len(themes):
        return []
    openings = Openings.of(turns, turn_reasons)
    salient = salience(phrases(openings.words), openings.sentences)
    listed = key_utterances.shortlist(openings, salient)
    chosen = [key_utterances.varied(listed.filter(reason=at)) for at in range(len(themes))]
    plain = choose_names(salient, chosen, encoder)
    spellings = _spellings(openings.words)
    names = distinct(_written(plain, spellings), "Reason")
    headings = distinct(_written(theme_names(plain, themes, salient), spellings), "Theme")
    return [
        Reason(
            f"r{at + 1}",
            names[at],
            f"t{theme + 1}",
            headings[theme],
            chosen[at],
        )
        for at, theme in enumerate(themes)
    ]


def _spellings(words: pl.DataFrame) -> dict[str, str]:
    """Words such as "SIM" and "iPhone", unless the whole corpus is in capitals."""
    special = pl.col("written").str.contains(r".\p{Lu}")
    counts = words.filter("content").group_by("word", "written").len()
    if 2 * counts.filter(special)["len"].sum() > counts["len"].sum():
        return {}
    usual = counts.filter(special, 2 * pl.col("len") > pl.col("len").sum().over("word"))
    return dict(usual.select("word", "written").rows())


def _written(names: Sequence[str], spellings: dict[str, str]) -> list[str]:
    spaced = [
        " ".join(
            spellings.get(word, word if at else word.capitalize())
            for at, word in enumerate(name.split())
        )
        for name in names
    ]
    return pl.Series(spaced).str.replace_all(rf"([{UNSPACED}]) ", "$1").to_list()
