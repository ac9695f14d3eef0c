"""What a game means for its pairing."""

from typing import Final

from highcard.game.commands import RESTORED
from highcard.game.events import GameAborted, GameFinished
from highcard.game.state import Game
from highcard.rulesets.formats import play_points
from highcard.tournaments.events import Result

PLAY_UNITS: Final = 10**6


def forfeit(forfeits: tuple[bool, bool], head: str | None = None) -> Result:
    """Whoever does not forfeit wins. If neither does, as when an operator aborts, it is a tie."""
    first, second = forfeits
    half_points = (2 * (not first), 2 * (not second)) if first or second else (1, 1)
    return Result(half_points, forfeits, head)


def result_of(
    game: Game, head: bytes, names: tuple[str, str], blamed: tuple[bool, bool] = (False, False)
) -> Result:
    """Judge an ended game between two names, whichever seats they took.

    If it was aborted, those who are `blamed` forfeit: they withdrew, or failed in an arena. With
    nobody to blame, those forfeit who never sat down.
    """
    seats = {entrant.name: entrant.seat for entrant in game.entrants if entrant}
    ending = game.ending
    if not isinstance(ending, GameFinished):
        absent = names[0] not in seats, names[1] not in seats
        return forfeit(blamed if any(blamed) else absent, head.hex())
    first, second = seats[names[0]], seats[names[1]]
    share = 2 // len(ending.winners)
    play = [round(points * PLAY_UNITS) for points in play_points(game)]
    return Result(
        (share * (first in ending.winners), share * (second in ending.winners)),
        (False, False),
        head.hex(),
        (ending.scores[first], ending.scores[second]),
        play[first] - play[second],
    )


def is_to_be_replayed(game: Game) -> bool:
    return isinstance(game.ending, GameAborted) and game.ending.reason == RESTORED


def remark_on(game: Game) -> str | None:
    """Return the reason that goes with a result, since scores do not show a resignation."""
    names = [seat.name for seat in game.entrants if seat and seat.seat in game.resigned]
    return f"{' and '.join(names)} resigned" if names else None
