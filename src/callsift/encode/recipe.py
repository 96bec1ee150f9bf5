"""All that decides how a model turns text into a vector."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from callsift.encode.converted import file_digest
from callsift.encode.head import Step

Settings = dict[str, Any]

_REVISION = 2  # Raise it when the same files would give other vectors.


@dataclass(frozen=True)
class Recipe:
    name: str
    network: Path  # weights, or an ONNX export
    config: Settings | None  # None for an export
    int8: bool
    tokenizer: Path
    tokenizer_config: Settings
    lower_case: bool
    prompt: str
    window: int
    pooling: tuple[str, ...]
    pool_prompt: bool
    steps: tuple[Step, ...]
    width: int | None

    @cached_property
    def fingerprint(self) -> bytes:
        """Changes whenever the vectors would, and not when the model is moved."""
        facts = json.dumps([_REVISION, vars(self) | {"name": None}], default=file_digest)
        return hashlib.sha256(facts.encode()).digest()


@dataclass(frozen=True)
class GpuRecipe(Recipe):
    """Its further field gives it a fingerprint of its own, and so its own cache and network."""

    half: bool
