"""Ratings, by the formula in docs/players.md, on the scale that chess players know."""

from collections.abc import Sequence
from math import exp, sqrt
from typing import Final, Literal, Self

from msgspec import Struct

Outcome = Literal["win", "tie", "loss"]

_START: Final = 1500.0
_START_DEVIATION: Final = 150.0
# With this much luck in a game, a lead of 100 wins 64% of games, as in Elo's system.
_LUCK: Final = 123.0
_DRIFT: Final = 2.0
_PROVISIONAL_DEVIATION: Final = 100.0
_RANGE: Final = 1.96


class Rating(Struct, frozen=True):
    mean: float = _START
    deviation: float = _START_DEVIATION

    @property
    def is_provisional(self) -> bool:
        return self.deviation > _PROVISIONAL_DEVIATION

    @property
    def merit(self) -> float:
        """What the leaderboard sorts by. One lucky game must not put a newcomer first."""
        return self.mean - _RANGE * self.deviation * self.is_provisional

    @property
    def interval(self) -> tuple[int, int]:
        """Where the player's strength lies, 19 times in 20."""
        reach = _RANGE * self.deviation
        return round(self.mean - reach), round(self.mean + reach)


class Record(Struct, frozen=True):
    """What some games of one player add up to."""

    games: int = 0
    wins: int = 0
    ties: int = 0
    play_total: float = 0
    play_squares: float = 0

    def adding(self, outcome: Outcome, play: float) -> Self:
        return type(self)(
            self.games + 1,
            self.wins + (outcome == "win"),
            self.ties + (outcome == "tie"),
            self.play_total + play,
            self.play_squares + play * play,
        )


def outcome_against(place: int, others: Sequence[int]) -> Outcome:
    best = min(others)
    return "win" if place < best else "tie" if place == best else "loss"


def rate(before: Sequence[Rating], placed: Sequence[int]) -> list[Rating]:
    """Return the ratings after a game in which their players took these places."""
    variances = [rating.deviation**2 + _DRIFT**2 for rating in before]
    # Each player meets every other, but the results of one game are far from independent.
    weight = 2 / len(before)
    after = []
    for seat, (own, variance) in enumerate(zip(before, variances, strict=True)):
        gain = shrink = 0.0
        for other, rival in enumerate(before):
            if other != seat:
                spread = sqrt(variance + variances[other] + 2 * _LUCK**2)
                expected = 1 / (1 + exp((rival.mean - own.mean) / spread))
                score = 0.5 if placed[seat] == placed[other] else placed[seat] < placed[other]
                gain += variance / spread * (score - expected)
                shrink += (sqrt(variance) / spread) ** 3 * expected * (1 - expected)
        mean, deviation = own.mean + weight * gain, sqrt(variance * (1 - weight * shrink))
        # Rounded, so that a platform's `exp` cannot make a mirror differ from its server.
        after.append(Rating(round(mean, 6), round(deviation, 6)))
    return after
