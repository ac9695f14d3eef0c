"""The built-in strategies: each takes what a seat may see, and returns a slot."""

import operator
import re
import reprlib
from collections.abc import Sequence
from traceback import walk_tb
from typing import Any, Final

from highcard.cards.player import SLOTS, house_slot
from highcard.errors import HighcardError
from highcard.rulesets.highcard.counter import counter
from highcard.rulesets.highcard.seat_view import SeatView, Strategy
from highcard.rulesets.highcard.turns import HOUSE_RULE

# The modules that a strategy is loaded and called through.
_CALLERS: Final = ("highcard.", "highcard_clients.", "importlib")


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
        answer = strategy(view)
    except (Exception, SystemExit) as error:
        raise _failed(name, f"raised {error!r}", view, game_id, place_of(error)) from error
    if type(answer) is int and 0 <= answer < SLOTS and view.hand[answer]:
        return answer
    if deed := fault_in(answer, view):
        raise _failed(name, deed, view, game_id)
    return operator.index(answer)


def fault_in(answer: Any, view: SeatView) -> str | None:
    """Say what a strategy did wrong, in words that go before "in turn 3", if it did."""
    slot = _as_int(answer)
    if slot is None or not 0 <= slot < SLOTS:
        return f"returned {reprlib.repr(answer)}, which is not slot 0, 1 or 2,"
    return f"picked the empty slot {slot}" if view.hand[slot] is None else None


def _as_int(answer: Any) -> int | None:
    """Take other libraries' integers, such as NumPy's, but not True or 1.0."""
    try:
        return None if isinstance(answer, bool) else operator.index(answer)
    except TypeError:
        return None


def place_of(error: BaseException) -> str:
    """Name the last line that ran in the strategy's own folder."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(_CALLERS)
    ]
    return own_place(places)


def own_place(places: Sequence[tuple[str, int]]) -> str:
    """Of a stack that starts in a strategy, name the last file and line in the same folder."""
    folders = [re.sub(r"[^/\\]*$", "", file) for file, _ in places]
    own = [place for place, folder in zip(places, folders, strict=True) if folder == folders[0]]
    return " ({}, line {})".format(*own[-1]) if own else ""


def _failed(name: str, deed: str, view: SeatView, game_id: str, place: str = "") -> StrategyFailed:
    return StrategyFailed(f"strategy {name} {deed} in game {game_id}, turn {view.turn}{place}")
