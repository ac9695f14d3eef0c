"""The built-in strategies: each takes what a seat may see, and returns a slot."""

from typing import Final

from highcard.cards.player import highest_slot
from highcard.rulesets.highcard.counter import counter
from highcard.rulesets.highcard.seat_view import SeatView, Strategy

# The strategy that the clock plays, and the only one whose every play an audit checks.
HIGHEST: Final = "highest"


def highest(view: SeatView) -> int:
    return highest_slot(view.hand)


def lowest(view: SeatView) -> int:
    return min(view.playable, key=lambda choice: choice[1].rank)[0]


def random(view: SeatView) -> int:
    playable = view.playable
    return playable[int(view.luck * len(playable))][0]


STRATEGIES: Final[dict[str, Strategy]] = {
    HIGHEST: highest,
    "lowest": lowest,
    "random": random,
    "counter": counter,
}
