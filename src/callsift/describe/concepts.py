"""Names and typical sentences for classes of sentences."""

from collections.abc import Sequence
from textwrap import shorten

import numpy as np
import polars as pl

from callsift.core.arrays import Ints
from callsift.core.encoder import Encoder
from callsift.describe.descriptions import Descriptions
from callsift.describe.names import distinct
from callsift.describe.openings import Openings

_TYPICAL = 5
_NAME_LENGTH = 50


def describe_concepts(
    texts: Sequence[str], counts: Ints, concepts: Ints, encoder: Encoder
) -> tuple[list[str], list[Sequence[str]]]:
    """For distinct texts with their counts. The commonest of each concept speak for it."""
    rows = pl.DataFrame({"text": texts, "count": counts, "concept": concepts})
    rows = rows.filter(concepts >= 0).sort("count", descending=True, maintain_order=True)
    turns = rows.with_row_index("conversation").with_columns(speaker=pl.lit("customer"))
    count = int(np.max(concepts)) + 1
    found = Descriptions.of(Openings.of(turns, rows["concept"].to_numpy()), count, encoder)
    # "Yes" and "thank you" have no word that carries a subject, so they name themselves.
    plain = rows.sort(-pl.col("count"), pl.col("text").str.len_chars(), maintain_order=True)
    spare = plain.group_by("concept").agg(pl.col("text").head(_TYPICAL)).sort("concept")["text"]
    typical = [own or other for own, other in zip(found.typical, spare.to_list(), strict=True)]
    names = [
        name or _shortened(said[0])
        for name, said in zip(found.written(found.names), typical, strict=True)
    ]
    return distinct(names, "Concept"), typical


def _shortened(text: str) -> str:
    words = shorten(text, _NAME_LENGTH, placeholder="") or text[: _NAME_LENGTH // 2]
    words = words.strip(".?!¿¡\u3002\uff01\uff1f\u061f\u0964 ")
    return words.capitalize() if words.isupper() else words[:1].upper() + words[1:]
