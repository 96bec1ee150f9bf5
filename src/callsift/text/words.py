"""Sentences of a language other than English, cut into whole words."""

# ruff: noqa: RUF001 (other scripts are meant)

import numpy as np
import polars as pl
import Stemmer

from callsift.core.arrays import Flags
from callsift.text.language import languages_of
from callsift.text.language_names import ENGLISH, NAMES
from callsift.text.tokens import ANY_PLACEHOLDER, UNSPACED
from callsift.text.wording import folded, wording

_SAMPLE = 1000
_LETTERS = rf"[\w--[_ー{UNSPACED}]]+"
_ELIDED = r"(?i:[cdjlmnst]|qu|un|dov|(?:de|da|a|ne|su)ll)['’]"
# Japanese goes by its scripts: a stem in kanji or katakana, then an ending or particle in hiragana.
_KANJI = r"[\p{Han}\p{Katakana}ー]+"
_STEM = rf"{_KANJI}(?:[いりきみえけ]{_KANJI})*"
_PARTICLE = "を|が|は|の|に|へ|と|も|から|まで|で|けど"
_NEGATED = r"\p{Hiragana}*?(?:ません|ない|なかった)"
_JAPANESE = (
    rf"^(?<stem>{_STEM})(?:(?<negated>(?:でき|が[らり]|[\p{{Hiragana}}--[をがはのにへともで]])"
    rf"{_NEGATED}).*|(?<noun>(?:{_PARTICLE}|し[たてま]|す|され|いた|だ|な).*)"
    rf"|(?<ending>.*?)(?:(?:{_PARTICLE}|んで|てくだ).*)?)$"
)
# A Korean word ends in its particle, or in a form of "to do".
_KOREAN = (
    r"^(\p{Hangul}{2,}?)(?:에서|으로|[을를이가은는에의도]|입니다"
    "|(?:[하해했할합되됐됩]|드[리립]).*)$"
)


def words_of(texts: pl.Series, language: str) -> pl.DataFrame:
    """A row for each word, sign and placeholder, in order.

    `row` is its text's. `written` is how to show it, `word` its `folded` form, and `term` its stem.
    `content` says whether it can carry a subject.
    """
    run = rf"{_STEM}\p{{Hiragana}}*|\p{{Hiragana}}+" if language == "ja" else f"[{UNSPACED}]+"
    word = f"{_LETTERS}(?:[-'’]{_LETTERS})*"
    if language in ("fr", "it", "ca"):
        word = f"{_ELIDED}|{word}"
    pattern = rf"{ANY_PLACEHOLDER}|{run}|{word}|[^\s\p{{Cf}}]"
    found = texts.str.extract_all(pattern).to_frame("piece").with_row_index("row")
    found = found.explode("piece", empty_as_null=False)
    pieces = found["piece"].unique().to_frame()
    parts = _japanese(pieces) if language == "ja" else _parts(pieces, language)
    kinds = _described(parts, language)
    return found.join(kinds, on="piece", maintain_order="left_right").drop("piece")


def are_empty_abroad(texts: pl.Series) -> Flags:
    """Which texts have only the fillers of a language other than English that the texts use."""
    distinct = texts.unique().to_frame("text").sort(pl.col("text").hash(), "text")
    empty = np.zeros(len(texts), bool)
    for language in set(languages_of(distinct["text"].head(_SAMPLE))) - {ENGLISH}:
        content = words_of(texts, language).filter("content")["row"].to_numpy()
        empty |= np.bincount(content, minlength=len(texts)) == 0
    return empty


def _parts(pieces: pl.DataFrame, language: str) -> pl.DataFrame:
    written = pl.col("piece")
    if language == "ko":
        written = written.str.replace(_KOREAN, "$1")
    elif pieces["piece"].str.contains(f"[{UNSPACED}]").any():
        from icu4py.breakers import WordBreaker

        unspaced = pieces["piece"].str.contains(f"^[{UNSPACED}]")
        cut = [
            list(WordBreaker(piece, language)) if is_run else [piece]
            for piece, is_run in zip(pieces["piece"], unspaced, strict=True)
        ]
        pieces = pieces.with_columns(cut=pl.Series(cut)).explode("cut", empty_as_null=False)
        written = pl.col("cut")
    return pieces.select("piece", written=written, stem=written)


def _japanese(pieces: pl.DataFrame) -> pl.DataFrame:
    """A noun and its particle are two words. A verb keeps its ending, but is known by its stem."""
    piece, stem = pl.col("piece"), pl.col("stem")
    rest = piece.str.strip_prefix(pl.col("written"))
    pieces = pieces.with_columns(piece.str.extract_groups(_JAPANESE).struct.unnest()).select(
        "piece",
        stem=stem.fill_null(piece),
        written=pl.concat_str(stem.fill_null(piece), "negated", "ending", ignore_nulls=True),
    )
    particles = pieces.select("piece", stem=rest, written=rest).filter(stem != "")
    return pl.concat(
        [pieces, particles.with_columns(pl.col("written").str.strip_chars_end("おご"))]
    )


def _described(parts: pl.DataFrame, language: str) -> pl.DataFrame:
    fillers, stems = wording(language).fillers, folded(parts["stem"])
    # "Pouvez-vous" and 我想 are fillers through and through.
    within = stems.str.extract_all(r"\p{Han}|[^-\p{Han}]+" if language == "zh" else "[^-]+")
    is_filler = stems.is_in(fillers) | within.list.eval(pl.element().is_in(fillers)).list.all()
    spelled = stems.str.contains(r"^(?:\p{L}[\p{L}\p{M}'’-]+|\p{Han})$")
    spelled &= ~stems.str.contains(r"^\p{Hiragana}+$")
    if (name := NAMES[language].lower()) in Stemmer.algorithms():
        stems = pl.Series(Stemmer.Stemmer(name, 0).stemWords(stems.to_list()), dtype=pl.String)
    return parts.select(
        "piece", "written", word=folded(parts["written"]), term=stems, content=spelled & ~is_filler
    )
