"""Find out why customers contact support, from transcripts, offline."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from callsift.core.errors import CallsiftError

if TYPE_CHECKING:
    from callsift.analysis import Analysis
    from callsift.api.analyze import analyze, demo
    from callsift.api.concepts import classify, concepts
    from callsift.api.evaluate import evaluate
    from callsift.api.export import export
    from callsift.api.grid_search import grid_search
    from callsift.api.reading import convert, inspect
    from callsift.api.results import assign, edit, load, load_model
    from callsift.bots import Bot
    from callsift.concept_result import Concepts
    from callsift.model import Model
    from callsift.scores import Scores
    from callsift.scores.clustering import ConceptScores

__version__ = "0.3.0"
__all__ = [
    "Analysis",
    "Bot",
    "CallsiftError",
    "ConceptScores",
    "Concepts",
    "Model",
    "Scores",
    "analyze",
    "assign",
    "classify",
    "concepts",
    "convert",
    "demo",
    "edit",
    "evaluate",
    "export",
    "grid_search",
    "inspect",
    "load",
    "load_model",
]

_HOMES = {
    "Analysis": "analysis",
    "Bot": "bots",
    "Concepts": "concept_result",
    "ConceptScores": "scores.clustering",
    "Model": "model",
    "Scores": "scores",
    "analyze": "api.analyze",
    "assign": "api.results",
    "classify": "api.concepts",
    "concepts": "api.concepts",
    "convert": "api.reading",
    "demo": "api.analyze",
    "edit": "api.results",
    "evaluate": "api.evaluate",
    "export": "api.export",
    "grid_search": "api.grid_search",
    "inspect": "api.reading",
    "load": "api.results",
    "load_model": "api.results",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `callsift --help` does not wait for NumPy and Polars.
    if name not in _HOMES:
        raise AttributeError(f"module 'callsift' has no attribute {name!r}")
    return getattr(import_module(f"callsift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
