"""From the value of `--encoder` to an encoder."""

import os
from pathlib import Path
from typing import Any

from callsift.core import defaults
from callsift.core.encoder import Encoder
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.encode.bulk import BulkEncoder
from callsift.encode.cache import CachedEncoder
from callsift.encode.device import check_device, gpu_fault
from callsift.encode.foreign import ForeignEncoder
from callsift.encode.layout import find_gpu_recipe, find_recipe
from callsift.encode.recipe import Recipe
from callsift.encode.words import WordEncoder

_FLOAT = ":float"


def open_encoder(choice: Any, progress: Progress = quiet, device: str = "auto") -> Encoder:
    """`words`, a model's folder or name on the Hugging Face hub, or an object with `encode`."""
    choice = defaults.ENCODER if choice is None else choice
    if not isinstance(choice, str | os.PathLike):
        if isinstance(choice, type) or not callable(getattr(choice, "encode", None)):
            raise CallsiftError(
                f"The encoder cannot be {choice!r}. Give a model's name or folder, or an object "
                "whose `encode` turns a list of texts into vectors."
            )
        return BulkEncoder(ForeignEncoder(choice), progress)
    name = os.fspath(choice)
    if name == "words":
        return BulkEncoder(WordEncoder(), quiet)
    from callsift.encode.transformer import TransformerEncoder

    check_device(device)
    model, reduced = name.removesuffix(_FLOAT), not name.endswith(_FLOAT)
    if device != "cpu" and not gpu_fault():
        try:
            recipe: Recipe = find_gpu_recipe(model, reduced, progress)
            encoder = TransformerEncoder(recipe, progress)
            encoder.encode(["Does it run?"])
        except CallsiftError as error:
            if device == "cuda":
                raise
            progress(f"Using the CPU. {error}")
        else:
            progress("Using the GPU")
            return BulkEncoder(CachedEncoder(encoder, recipe.fingerprint), progress, on_gpu=True)
    recipe = find_recipe(model, reduced, progress)
    cached = CachedEncoder(TransformerEncoder(recipe, progress), recipe.fingerprint)
    return BulkEncoder(cached, progress)


def encoder_name(choice: Any) -> str:
    """For reports. A folder's path says more about the user's machine than they should."""
    choice = defaults.ENCODER if choice is None else choice
    if not isinstance(choice, str | os.PathLike):
        return f"{type(choice).__name__} (a Python object)"
    name = os.fspath(choice)
    folder = Path(name.removesuffix(_FLOAT)).expanduser()
    return folder.resolve().name + _FLOAT * name.endswith(_FLOAT) if folder.is_dir() else name
