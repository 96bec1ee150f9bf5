"""Turning text into vectors."""

from callsift.encode.choice import open_encoder
from callsift.encode.protocol import Encoder

__all__ = ["Encoder", "open_encoder"]
