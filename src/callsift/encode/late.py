"""An encoder that is opened only when it is needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from callsift.core.arrays import Floats
from callsift.core.encoder import Encoder, on_gpu
from callsift.core.errors import CallsiftError
from callsift.core.progress import Progress, quiet
from callsift.encode.choice import open_encoder


@dataclass
class LateEncoder:
    """Opens its encoder for the first text, as most uses of a saved model need none."""

    choice: Any
    progress: Progress = quiet
    is_saved_name: bool = False
    device: str = "auto"

    @cached_property
    def opened(self) -> Encoder:
        return open_encoder(self.choice, self.progress, self.device)

    @property
    def on_gpu(self) -> bool:
        return on_gpu(self.opened)

    def encode(self, texts: Sequence[str]) -> Floats:
        return self.opened.encode(texts)

    def any(self) -> Encoder:
        """For work that any encoder can do, such as naming. A folder's path is not saved."""
        try:
            return self.opened
        except CallsiftError:
            if not self.is_saved_name or self.device == "cuda":
                raise
        self.progress(f"Using `words`, as the encoder {self.choice} is not at hand: see --encoder")
        return open_encoder("words")
