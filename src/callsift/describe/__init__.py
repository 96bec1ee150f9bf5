"""Names and key utterances for groups of turns, whichever method made the groups."""

from callsift.describe.reasons import describe_reasons

__all__ = ["describe_reasons"]
