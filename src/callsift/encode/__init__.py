"""Turning text into vectors."""

from callsift.encode.choice import open_encoder

__all__ = ["open_encoder"]
