"""The language that a file declares."""

import re

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.text.language import languages_of, shares_of
from callsift.text.language_names import ENGLISH

_LOCALES = (
    "ar-AE da-DK de-DE en-US es-ES fr-FR hi-IN id-ID it-IT ja-JP ko-KR nl-NL pl-PL pt-BR ru-RU "
    "sv-SE th-TH tr-TR zh-CN"
)
REGIONS = dict(locale.split("-") for locale in _LOCALES.split())  # for a vendor that needs one
_READ = 2_000  # phrases


def language_of(phrases: pl.Series, given: str | None) -> str:
    """The given code in lower case, or the language of most phrases."""
    if given is None:
        read = phrases.sort().gather_every(len(phrases) // _READ + 1)
        return next(iter(shares_of(languages_of(read))), ENGLISH)
    code = str(given).lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,4})?", code):
        raise CallsiftError(f"--language cannot be {given!r}. Use a code such as de or en-GB.")
    return code
