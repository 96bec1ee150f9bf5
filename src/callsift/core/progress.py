"""How long jobs say what they are doing."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Called with the name of each stage as it begins."""


def quiet(stage: str) -> None:
    """Reports nothing."""
