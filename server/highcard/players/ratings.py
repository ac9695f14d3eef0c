"""Ratings, by openskill's Plackett-Luce model on the scale that chess players know."""

from collections.abc import Sequence
from typing import Final, Literal, Self

from msgspec import Struct

from highcard.rulesets.highcard.state import Game

Outcome = Literal["win", "tie", "loss"]

_START: Final = 1500.0
_START_DEVIATION: Final = 150.0
# With this much luck in a game, a lead of 100 wins 64% of games, as in Elo's system.
_LUCK: Final = 123.0
_DRIFT: Final = 2.0
_PROVISIONAL_DEVIATION: Final = 100.0


class Rating(Struct, frozen=True):
    mean: float = _START
    deviation: float = _START_DEVIATION

    @property
    def is_provisional(self) -> bool:
        return self.deviation > _PROVISIONAL_DEVIATION

    @property
    def interval(self) -> tuple[int, int]:
        """Where the player's strength lies, 19 times in 20."""
        return round(self.mean - 1.96 * self.deviation), round(self.mean + 1.96 * self.deviation)


class Tally(Struct, frozen=True):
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


def places(game: Game) -> list[int]:
    """Return each seat's place, from 1. Equal scores share one, and all who resigned the last."""
    merits = [-1 if seat in game.resigned else score for seat, score in enumerate(game.scores)]
    return [1 + sum(other > merit for other in merits) for merit in merits]


def outcome_against(place: int, others: Sequence[int]) -> Outcome:
    best = min(others)
    return "win" if place < best else "tie" if place == best else "loss"


def rate(before: Sequence[Rating], placed: Sequence[int]) -> list[Rating]:
    """Return the ratings after a game in which their players took these places."""
    # It takes long to import, and most commands never rate a game.
    from openskill.models import PlackettLuce

    model = PlackettLuce(mu=_START, sigma=_START_DEVIATION, beta=_LUCK, tau=_DRIFT)
    teams = [[model.rating(rating.mean, rating.deviation)] for rating in before]
    # Rounded, so that the last digit of a platform's `exp` cannot part a mirror from its server.
    return [
        Rating(round(after.mu, 6), round(after.sigma, 6))
        for (after,) in model.rate(teams, ranks=list(placed))
    ]
