"""What is kept of many games. Its size does not depend on how many there are."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import Final

from msgspec import Struct, field

# Standard deviations either side of the mean that hold 95% of a normal distribution.
_Z: Final = 1.959964


class Tally(Struct):
    wins: list[int]
    points: list[int]
    games: int = 0
    ties: int = 0
    events: int = 0
    # How many games had each margin: the first seat's score less the best of the others.
    margins: Counter[int] = field(default_factory=Counter)

    @classmethod
    def empty(cls, seats: int) -> "Tally":
        return cls([0] * seats, [0] * seats)

    def add(self, scores: Sequence[int], events: int) -> None:
        self.games += 1
        self.events += events
        best = max(scores)
        if scores.count(best) > 1:
            self.ties += 1
        else:
            self.wins[scores.index(best)] += 1
        for seat, score in enumerate(scores):
            self.points[seat] += score
        self.margins[scores[0] - max(scores[1:])] += 1


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return a rate's 95% confidence interval. Wilson's stays sound near 0 and near 1."""
    centre = successes + _Z**2 / 2
    radius = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    scale = trials + _Z**2
    return max(0.0, (centre - radius) / scale), min(1.0, (centre + radius) / scale)
