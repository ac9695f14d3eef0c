"""How an ended game went for one seat."""

from highcard.game.events import GameFinished
from highcard.game.state import Game


def result_of(game: Game, seat: int) -> str:
    """Return `win`, `tie` or `loss`, or `aborted`."""
    if not isinstance(game.ending, GameFinished):
        return "aborted"
    if seat not in game.ending.winners:
        return "loss"
    return "win" if len(game.ending.winners) == 1 else "tie"


def margin_of(game: Game, seat: int) -> int:
    """Return by how much a seat did better than the best of the others."""
    merits = [-score if game.created.lowest_wins else score for score in game.scores]
    return merits[seat] - max(merits[:seat] + merits[seat + 1 :], default=merits[seat])
