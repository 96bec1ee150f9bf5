"""The encoder for a user who names none: an English one for English, or a multilingual one."""

from collections.abc import Mapping
from typing import Any

from callsift.core.defaults import ENCODER
from callsift.options.concepts import ENCODERS
from callsift.text.language_names import ENGLISH, in_words

_MULTILINGUAL = {
    ENCODER: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ENCODERS["embedding"]: "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}


def choose_encoder(
    named: Any, languages: Mapping[str, float], for_english: str = ENCODER
) -> tuple[Any, list[str]]:
    """The encoder, and notes for the user. `languages` holds their shares, largest first."""
    choice = for_english if named is None else named
    better = _MULTILINGUAL.get(choice) if isinstance(choice, str) else None
    if better is None or set(languages) <= {ENGLISH}:
        return choice, []
    found = f"The text is in {in_words(languages)}"
    if named is None:
        return better, [f"{found}, so the encoder is a multilingual one: {better}."]
    return named, [
        f"{found}, but {named} knows only English. Leave out --encoder for one that fits."
    ]
