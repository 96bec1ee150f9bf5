"""Replaces personal details with typed placeholders, before anything else sees the text."""

from callsift.privacy.marks import PLACEHOLDER
from callsift.privacy.masker import Masker

__all__ = ["PLACEHOLDER", "Masker"]
