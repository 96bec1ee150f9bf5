"""The words of other languages that never say what a customer came for."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

# Arabic and Hebrew vowel signs, the tatweel, the joiner of Persian, and the dot of a lowered İ.
_OPTIONAL = r"[\u064b-\u0652\u0640\u05b0-\u05c7\u200c\u0307]"


@dataclass(frozen=True)
class Wording:
    """Words as `folded` gives them. `wording.toml` says what each kind is for."""

    fillers: list[str]
    determiners: list[str]
    skipped: list[str]
    negations: list[str]


def folded(words: pl.Series) -> pl.Series:
    """In lower case, and without the signs that some writers leave out."""
    return words.str.to_lowercase().str.replace_all(_OPTIONAL, "").str.strip_chars("'\u2019")


@cache
def wording(language: str) -> Wording:
    """For an ISO 639-1 code. A language that has no list gets none."""
    from stopwordsiso import stopwords

    def listed(kind: str, *more: str) -> list[str]:
        words = _own_lists().get(language, {}).get(kind, "").split()
        return folded(pl.Series([*words, *more], dtype=pl.String)).to_list()

    determiners, negations = listed("determiners"), listed("negations")
    skipped = listed("skipped", *determiners)
    stop = stopwords("hr" if language in ("sr", "bs") else language)
    fillers = set(listed("fillers", *stop, *skipped, *negations)) - set(listed("subjects"))
    return Wording(sorted(fillers), determiners, skipped, negations)


@cache
def _own_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
