"""From labelled turns to reasons with ids, names, themes and key utterances."""

import polars as pl

from callsift.core.arrays import Ints
from callsift.core.encoder import Encoder
from callsift.core.result import Reason
from callsift.describe.descriptions import Descriptions
from callsift.describe.names import distinct
from callsift.describe.openings import Openings
from callsift.describe.theme_names import theme_names


def describe_reasons(
    turns: pl.DataFrame, turn_reasons: Ints, themes: Ints, encoder: Encoder
) -> list[Reason]:
    """`themes` has each reason's theme. The first conversations of each reason speak for it."""
    if not len(themes):
        return []
    found = Descriptions.of(Openings.of(turns, turn_reasons), len(themes), encoder)
    names = distinct(found.written(found.names), "Reason")
    headings = distinct(found.written(theme_names(found, themes)), "Theme")
    return [
        Reason(f"r{at + 1}", names[at], f"t{theme + 1}", headings[theme], found.typical[at])
        for at, theme in enumerate(themes)
    ]
