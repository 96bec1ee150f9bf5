"""Seconds from words and turns, at the pace of the conversations that are timed."""

from dataclasses import dataclass, field
from math import hypot, log

import numpy as np
import polars as pl

from callsift.core.arrays import Floats
from callsift.insight.activity import SPOKEN_PACE, TYPED_PACE, WORK
from callsift.insight.figures import Z

# Standard errors of the logarithm of a reason's estimated time.
_UNCALIBRATED = log(2) / Z  # from half to double
_PACE_OF_A_REASON = 0.12  # some work takes longer for each word than other work
_PACE_OF_A_CONVERSATION = 0.6

_PRIOR_CONVERSATIONS = 2
_OUTLIER = 10


@dataclass(frozen=True)
class Pace:
    """What the timed conversations say of the others. Tables have `WORK` and `medium`."""

    scale: float = 1.0  # of the usual pace, for a medium of which none is timed
    media: dict[str, tuple[Floats, float]] = field(default_factory=dict)  # a pace and its doubt

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Pace":
        """From the `seconds` of the rows where `calibrates` is true."""
        # Sorted by content, so that no digit of the fit depends on the order of the rows.
        timed = table.filter("calibrates").sort("medium", "seconds", *WORK)
        if timed.is_empty():
            return cls()
        work, usual = _work_and_usual(timed)
        seconds = timed["seconds"].to_numpy()
        seconds = np.minimum(seconds, _OUTLIER * np.median(seconds / usual) * usual)
        media = {}
        for medium in timed["medium"].unique():
            own = (timed["medium"] == medium).to_numpy()
            prior = np.array([*(SPOKEN_PACE if medium == "call" else TYPED_PACE), 0])
            chance = _PACE_OF_A_CONVERSATION / np.sqrt(own.sum())
            media[medium] = _fit(work[own], seconds[own], prior), hypot(_PACE_OF_A_REASON, chance)
        return cls(seconds.sum() / usual.sum(), media)

    def estimates(self, table: pl.DataFrame) -> pl.DataFrame:
        """`estimate` in seconds, and its `doubt`."""
        work, usual = _work_and_usual(table)
        estimate, doubt = usual * self.scale, np.full(len(usual), _UNCALIBRATED)
        for medium, (pace, own_doubt) in self.media.items():
            own = (table["medium"] == medium).to_numpy()
            estimate[own], doubt[own] = _apply(work[own], pace), own_doubt
        return pl.DataFrame({"estimate": estimate, "doubt": doubt})


def _work_and_usual(table: pl.DataFrame) -> tuple[Floats, Floats]:
    work = table.select(WORK).to_numpy()
    work = np.column_stack([work, work.any(axis=1)])  # the last stands for wrap-up
    spoken = (table["medium"] == "call").to_numpy()
    return work, np.where(spoken, _apply(work, (*SPOKEN_PACE, 0)), _apply(work, (*TYPED_PACE, 0)))


def _fit(work: Floats, seconds: Floats, prior: Floats) -> Floats:
    """Least squares without negative paces. Few conversations do little but rescale the prior."""
    from scipy.optimize import nnls  # slow to import, and few exports are only partly timed

    usual = _apply(work, prior)
    prior = prior * seconds.sum() / usual.sum()
    weights = 1 / np.sqrt(usual)  # long conversations vary more
    weighted = work * weights[:, None]
    size = np.sqrt((weighted**2).mean(axis=0))
    pull = np.sqrt(_PRIOR_CONVERSATIONS) * np.maximum(size, weights.mean())
    pace: Floats = nnls(
        np.vstack([weighted, np.diag(pull)]), np.concatenate([seconds * weights, pull * prior])
    )[0]
    scaled: Floats = pace * seconds.sum() / _apply(work, pace).sum()
    return scaled


def _apply(work: Floats, pace: Floats | tuple[float, ...]) -> Floats:
    # Not a matrix product, whose last digit can depend on where a row stands.
    seconds: Floats = (work * np.asarray(pace)).sum(axis=1)
    return seconds
