"""The languages that are told apart, by their ISO 639-1 codes. Others pass for the nearest."""

from collections.abc import Collection, Mapping

ENGLISH = "en"
_LISTED = """
af Afrikaans am Amharic ar Arabic az Azerbaijani be Belarusian bg Bulgarian bn Bengali bs Bosnian
ca Catalan cs Czech cy Welsh da Danish de German el Greek en English es Spanish et Estonian
eu Basque fa Persian fi Finnish fr French ga Irish gl Galician gu Gujarati ha Hausa he Hebrew
hi Hindi hr Croatian hu Hungarian hy Armenian id Indonesian is Icelandic it Italian ja Japanese
ka Georgian kk Kazakh km Khmer kn Kannada ko Korean lo Lao lt Lithuanian lv Latvian mk Macedonian
ml Malayalam mn Mongolian mr Marathi ms Malay mt Maltese my Burmese ne Nepali nl Dutch no Norwegian
pa Punjabi pl Polish pt Portuguese ro Romanian ru Russian si Sinhala sk Slovak sl Slovene so Somali
sq Albanian sr Serbian sv Swedish sw Swahili ta Tamil te Telugu th Thai tl Tagalog tr Turkish
uk Ukrainian ur Urdu uz Uzbek vi Vietnamese yo Yoruba zh Chinese zu Zulu
"""
NAMES = dict(zip(_LISTED.split()[::2], _LISTED.split()[1::2], strict=True))
_SPELLED_OUT = 4


class LanguageWarning(UserWarning):
    """For a result that has no place for notes."""


def in_words(shares: Mapping[str, float]) -> str:
    """Such as "German" or "English (62%) and German (38%)". `shares` has the largest first."""
    if list(shares.values()) == [1]:
        return NAMES[next(iter(shares))]
    parts = [f"{NAMES[code]} ({share:.0%})" for code, share in shares.items()]
    if len(parts) > _SPELLED_OUT + 1:
        parts[_SPELLED_OUT:] = [f"{len(parts) - _SPELLED_OUT} other languages"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def unseen_notes(learned: Collection[str] | None, shares: Mapping[str, float]) -> list[str]:
    """For new text and a model that learned from those languages, if it recorded them."""
    unseen = {code: share for code, share in shares.items() if code not in (learned or shares)}
    advice = "Its labels for that text are not to be trusted: fit again with such text included."
    return [f"The model never saw {in_words(unseen)}. {advice}"] if unseen else []
