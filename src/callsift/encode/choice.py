"""From the value of `--encoder` to an encoder."""

from callsift.core.encoder import Encoder
from callsift.core.progress import Progress, quiet
from callsift.encode.cache import CachedEncoder
from callsift.encode.model_files import find_model
from callsift.encode.words import WordEncoder


def open_encoder(name: str, progress: Progress = quiet) -> Encoder:
    """`words`, a model's folder, or a model's name on the Hugging Face hub."""
    if name == "words":
        return WordEncoder()
    from callsift.encode.transformer import TransformerEncoder

    files = find_model(name, progress)
    return CachedEncoder(TransformerEncoder(files), files.fingerprint())
