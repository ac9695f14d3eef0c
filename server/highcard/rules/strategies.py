"""The built-in strategies: each takes what a seat may see, and returns a slot."""

from typing import Final

from highcard.cards.player import SLOTS, house_slot
from highcard.errors import HighcardError
from highcard.rules.counter import counter
from highcard.rules.seat_view import SeatView, Strategy

HOUSE_RULE: Final = "highest"


def highest(view: SeatView) -> int:
    return house_slot(view.hand)


def lowest(view: SeatView) -> int:
    return min(view.playable, key=lambda choice: choice[1].rank)[0]


def random(view: SeatView) -> int:
    playable = view.playable
    return playable[int(view.luck * len(playable))][0]


STRATEGIES: Final[dict[str, Strategy]] = {
    HOUSE_RULE: highest,
    "lowest": lowest,
    "random": random,
    "counter": counter,
}


class StrategyFailed(HighcardError):
    """A strategy raised, or chose a slot that holds no card."""


def choose(name: str, strategy: Strategy, view: SeatView, game_id: str) -> int:
    """Ask a strategy for its slot, and blame it by name if it has no legal answer."""
    try:
        slot = strategy(view)
    except (Exception, SystemExit) as error:
        raise _failed(name, f"raised {error!r}", view, game_id) from error
    if isinstance(slot, bool) or not hasattr(slot, "__index__") or not 0 <= slot < SLOTS:
        raise _failed(name, f"returned {slot!r}, which is not slot 0, 1 or 2,", view, game_id)
    if view.hand[slot] is None:
        raise _failed(name, f"picked the empty slot {slot}", view, game_id)
    return int(slot)


def _failed(name: str, deed: str, view: SeatView, game_id: str) -> StrategyFailed:
    return StrategyFailed(f"strategy {name} {deed} in game {game_id}, turn {view.turn}")
