"""Work that is done part by part, though it asks questions of the whole input.

A question is a number from each part, and the answer is whether they add up to more than zero. A
part gets its answers from the numbers that are in so far, and is done again if the rest overturn
one. So all parts end up with the answers that one part holding everything would get, and nearly
always at the first try. That needs every part to ask the same questions after the same answers:
never ask under a condition that only some parts meet.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from callsift.core.errors import CallsiftError
from callsift.core.threads import in_parallel
from callsift.read.ledger import RowError
from callsift.read.runs import THREADS

Poll = Callable[[float], bool]
_Result = TypeVar("_Result")


def alone(margin: float) -> bool:
    return margin > 0


def agreed(work: Callable[[int, Poll], _Result], parts: int) -> list[_Result]:
    """The result for each part, or the error that one part holding everything would meet first."""
    if parts == 1:
        return [work(0, alone)]
    margins: dict[tuple[bool, ...], list[float]] = {}  # by the answers that led to the question
    answers: list[tuple[bool, ...]] = [()] * parts
    results: list[Any] = [None] * parts

    def attempt(part: int) -> None:
        def poll(margin: float) -> bool:
            given = margins.setdefault(answers[part], [0] * parts)
            given[part] = margin
            answers[part] += (sum(given) > 0,)
            return answers[part][-1]

        answers[part] = ()
        try:
            results[part] = work(part, poll)
        except CallsiftError as error:
            results[part] = error.with_traceback(None)

    def stands(given: tuple[bool, ...]) -> bool:
        return all(answer == (sum(margins[given[:at]]) > 0) for at, answer in enumerate(given))

    open_parts = list(range(parts))
    while open_parts:
        in_parallel(attempt, open_parts, THREADS)
        overturned = {given for given in set(answers) if not stands(given)}
        open_parts = [part for part, given in enumerate(answers) if given in overturned]
    errors = [
        (len(given), error.row if isinstance(error, RowError) else 0, part)
        for part, (given, error) in enumerate(zip(answers, results, strict=True))
        if isinstance(error, CallsiftError)
    ]
    if errors:
        raise results[min(errors)[2]]
    assert len(set(answers)) == 1, "the parts asked different questions"
    return results
