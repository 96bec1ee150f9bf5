"""The default method: a reason is what the turns of one conversation have in common.

docs/method.md describes the steps.
"""

from callsift.reasons.context.fitting import fit
from callsift.reasons.context.model import ContextModel
from callsift.reasons.protocol import Method

METHOD = Method(
    fit, lambda settings, arrays, _: ContextModel.from_parts(settings, arrays), 4_000, 8
)
