"""How well a result agrees with known labels."""

from callsift.scores.scoring import Scores, score

__all__ = ["Scores", "score"]
