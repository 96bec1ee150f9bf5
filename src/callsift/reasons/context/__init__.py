"""The default method: a reason is what the turns of one conversation have in common.

docs/method.md describes the steps.
"""

from callsift.reasons.context.model import ContextModel
from callsift.reasons.context.rare import fit_any_size
from callsift.reasons.protocol import Method

METHOD = Method(
    fit_any_size,
    lambda settings, arrays, _: ContextModel.from_parts(settings, arrays),
    4_000,
)
