"""What is known of words before any corpus is seen. All are in lower case."""

from pathlib import Path


def _read(name: str) -> list[str]:
    return (Path(__file__).parent / "words" / f"{name}.txt").read_text(encoding="utf-8").split()


COMMON = _read("common")  # the everyday words of a support conversation
GIVEN = _read("given")  # frequent given names
WORDLIKE = _read("wordlike")  # names that are also words: mark, brown, will
PARTICLES = ["al", "bin", "da", "de", "del", "den", "der", "di", "dos", "la", "le", "van", "von"]
