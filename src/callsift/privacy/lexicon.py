"""What is known of words before any corpus is seen. All are in lower case."""

from pathlib import Path


def _read(name: str) -> list[str]:
    return (Path(__file__).parent / "words" / f"{name}.txt").read_text(encoding="utf-8").split()


COMMON = _read("common")  # the everyday words of a support conversation
FREQUENT = _read("frequent")  # frequent given names and surnames
WORDLIKE = _read("wordlike")  # names that are also words: mark, brown, will
PARTICLES = ["al", "bin", "da", "de", "del", "den", "der", "di", "dos", "la", "le", "van", "von"]
# A name beside one of these is a place's or a firm's: Ashley Hotel, St John's.
AFTER_PLACE_NAME = _read("places")
BEFORE_PLACE_NAME = ["fort", "kings", "lake", "mount", "port", "saint", "san", "santa", "st", "the"]
