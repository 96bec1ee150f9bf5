"""The methods that find reasons."""

from callsift.reasons import context
from callsift.reasons.protocol import Method, ReasonModel

METHODS: dict[str, Method] = {"context": context.fit}

__all__ = ["METHODS", "Method", "ReasonModel"]
