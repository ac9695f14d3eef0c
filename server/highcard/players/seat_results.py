"""What a game means for each player who holds their name."""

from collections.abc import Sequence

from msgspec import Struct

from highcard.game.state import Game
from highcard.players.ratings import Outcome, outcome_against
from highcard.rulesets.formats import play_points


class Opponent(Struct, frozen=True):
    name: str
    bot: str | None
    # The key of the name's holder, if the seat was theirs.
    key: str | None
    score: int
    place: int
    resigned: bool


class SeatResult(Struct, frozen=True):
    game: str
    ended_at: str
    ruleset: str
    seeded: bool
    house_rules: bool
    score: int
    place: int
    resigned: bool
    play: float
    opponents: list[Opponent]

    @property
    def outcome(self) -> Outcome:
        return outcome_against(self.place, [other.place for other in self.opponents])

    @property
    def is_rated(self) -> bool:
        return not (self.seeded or self.house_rules) and all(other.key for other in self.opponents)


def seat_results(game: Game, keys: Sequence[str | None]) -> dict[int, SeatResult]:
    """Return a finished game's result for each seat that has its holder's key."""
    entrants = filter(None, game.entrants)
    seats = [
        Opponent(entrant.name, entrant.bot, key, score, place, entrant.seat in game.resigned)
        for entrant, key, score, place in zip(entrants, keys, game.scores, game.places, strict=True)
    ]
    play, seeded = play_points(game), game.created.seed is not None
    return {
        seat: SeatResult(
            game.id,
            game.at,
            game.created.ruleset,
            seeded,
            game.created.house_rules,
            own.score,
            own.place,
            own.resigned,
            play[seat],
            seats[:seat] + seats[seat + 1 :],
        )
        for seat, own in enumerate(seats)
        if own.key
    }
