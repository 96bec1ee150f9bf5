"""The methods that find concepts."""

from importlib import import_module

from callsift.concept.protocol import Method
from callsift.concept.within_reasons import cases_for_concepts, reason_concepts

__all__ = ["cases_for_concepts", "method_named", "reason_concepts"]


def method_named(name: str) -> Method:
    # Imported on first use: `nbest` needs libraries that the base install lacks.
    method: Method = import_module(f"callsift.concept.{name}").METHOD
    return method
