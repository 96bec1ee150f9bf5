"""The encoder for a user who names none: an English one for English, or a multilingual one."""

from collections.abc import Mapping
from typing import Any

from callsift.core.defaults import ENCODER
from callsift.encode.choice import encoder_name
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
    if set(languages) <= {ENGLISH}:
        return for_english if named is None else named, []
    found = f"The text is in {in_words(languages)}"
    if named is None and (better := _MULTILINGUAL.get(for_english)):
        return better, [f"{found}, so the encoder is a multilingual one: {better}."]
    if named is None or is_multilingual(encoder_name(named)):
        return for_english if named is None else named, [f"{found}."]
    advice = "If it is not multilingual, leave out --encoder to get one that is."
    return named, [f"{found}, and you named the encoder {encoder_name(named)}. {advice}"]


def is_multilingual(name: str) -> bool:
    """As far as its name says."""
    return "multilingual" in name.lower()
