"""What a game means for its pairing: a point for each seat that one beat, and a half for a tie."""

from collections.abc import Sequence
from typing import Final

from highcard.game.commands import CLASSIC, RESTORED
from highcard.game.events import GameAborted, GameFinished
from highcard.game.limits import MAX_REASON_LENGTH
from highcard.game.state import Game
from highcard.rulesets.formats import play_points
from highcard.tournaments.events import Result
from highcard.tournaments.state import stand_in_name

PLAY_UNITS: Final = 10**6


def forfeit(forfeits: tuple[bool, ...], head: str | None = None) -> Result:
    """The rest tie for first place. If nobody forfeits, as when an operator aborts, all do."""
    share = len(forfeits) - 1 + sum(forfeits)
    return Result(tuple([0 if lost else share for lost in forfeits]), forfeits, head)


def result_of(
    game: Game, head: bytes, names: Sequence[str], blamed: tuple[bool, ...] = ()
) -> Result:
    """Judge an ended game between these names, whichever seats they took.

    If it was aborted, those who are `blamed` forfeit: they withdrew, or failed in an arena. With
    nobody to blame, or if a bot stood in for them, those forfeit who never sat down.
    """
    seats = {entrant.name: entrant.seat for entrant in game.entrants if entrant}
    ending, absent = game.ending, tuple([name not in seats for name in names])
    if not isinstance(ending, GameFinished):
        return forfeit(blamed if any(blamed) else absent, head.hex())
    order = [seats[stand_in_name(side) if absent[side] else n] for side, n in enumerate(names)]
    places, merits, others = game.places, _merits(game), len(names) - 1
    half_points, margins = [], []
    for seat, lost in zip(order, absent, strict=True):
        behind = sum(place > places[seat] for place in places)
        half_points.append(0 if lost else 2 * behind + places.count(places[seat]) - 1)
        margins.append(0 if lost else (merits[seat] * len(names) - sum(merits)) // others)
    return Result(
        tuple(half_points),
        absent,
        head.hex(),
        tuple([ending.scores[seat] for seat in order]),
        margins[0] if others == 1 else tuple(margins),
    )


def _merits(game: Game) -> list[int]:
    """By seat: what breaks ties. Only the classic game can tell the play from the deal."""
    if game.created.ruleset == CLASSIC:
        return [round(points * PLAY_UNITS) for points in play_points(game)]
    return [
        score * (-PLAY_UNITS if game.created.lowest_wins else PLAY_UNITS) for score in game.scores
    ]


def is_to_be_replayed(game: Game) -> bool:
    return isinstance(game.ending, GameAborted) and game.ending.reason == RESTORED


def remark_on(game: Game) -> str | None:
    """Return the reason that goes with a result, since scores do not show a resignation."""
    names = [seat.name for seat in game.entrants if seat and seat.seat in game.resigned]
    remark = f"{' and '.join(names)} resigned"
    if len(remark) > MAX_REASON_LENGTH:
        return f"{len(names)} players resigned"
    return remark if names else None
