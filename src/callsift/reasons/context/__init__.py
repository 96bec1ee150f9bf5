"""The default method: a reason is what the turns of one conversation have in common.

docs/method.md describes the steps.
"""

from callsift.reasons.context.fitting import fit
from callsift.reasons.context.model import ContextModel

__all__ = ["ContextModel", "fit"]
