"""A model on disk: JSON and plain arrays, so that loading one never runs code."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from callsift.core.errors import CallsiftError

FORMAT = 3
_SETTINGS, _ARRAYS = "model.json", "arrays.safetensors"


@dataclass(frozen=True)
class ModelParts:
    """All that a fitted model needs: `settings` that JSON can hold, and arrays of numbers."""

    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def array_bytes(arrays: dict[str, NDArray[Any]]) -> bytes:
    # safetensors copies raw memory, which would scramble a transposed or strided array.
    return safetensors.numpy.save({name: np.asarray(it, order="C") for name, it in arrays.items()})


def model_files(model: ModelParts) -> dict[str, bytes]:
    arrays = array_bytes(model.arrays)
    checksum = _checksum(model.settings, arrays)
    header = {"format": FORMAT, "checksum": checksum, "settings": model.settings}
    return {f"model/{_SETTINGS}": json.dumps(header).encode(), f"model/{_ARRAYS}": arrays}


def load_model_parts(directory: str | os.PathLike[str]) -> ModelParts:
    """Reads the model of a result folder, or a `model` folder that was copied out of one."""
    folder = Path(directory).expanduser()
    try:
        if not (folder / _SETTINGS).exists():
            folder /= "model"
        header = json.loads((folder / _SETTINGS).read_bytes())
        if header["format"] > FORMAT:
            raise CallsiftError(
                f"The model in {folder} has format {header['format']}, and this version of "
                f"callsift reads up to {FORMAT}. Upgrade callsift."
            )
        arrays = (folder / _ARRAYS).read_bytes()
        intact = _checksum(header["settings"], arrays) == header["checksum"]
    except OSError as error:
        raise CallsiftError(
            f"Cannot read a model from {error.filename}: {error.strerror}. "
            "Name a folder that `analyze`, `assign` or `concepts` wrote."
        ) from error
    except (ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        raise CallsiftError(
            f"The model in {folder} is cut off or was altered after it was saved. "
            "Copy the folder again, or repeat the analysis."
        )
    return ModelParts(header["settings"], safetensors.numpy.load(arrays))


def _checksum(settings: dict[str, Any], arrays: bytes) -> str:
    digest = hashlib.sha256(json.dumps(settings).encode())
    digest.update(arrays)
    return digest.hexdigest()
