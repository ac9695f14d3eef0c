"""Asking a strategy for its move, and saying what it did wrong."""

import re
from collections.abc import Callable, Sequence
from traceback import walk_tb
from typing import Any, Final, Protocol

from highcard.errors import HighcardError
from highcard.game.commands import Choice

# The modules that a strategy is loaded and called through.
_CALLERS: Final = ("highcard.", "highcard_clients.", "importlib")


class BadAnswer(Exception):
    """What a strategy did wrong, in words that go before "in turn 3"."""


class View(Protocol):
    @property
    def turn(self) -> int: ...

    @property
    def prompt(self) -> int: ...

    def choice_in(self, answer: Any) -> Choice:
        """Return the choice that a strategy's answer stands for, or raise BadAnswer."""


AnyStrategy = Callable[[Any], Any]


class StrategyFailed(HighcardError):
    """A strategy raised, or chose what it was not offered."""


def choose(name: str, strategy: AnyStrategy, view: View, game_id: str) -> Choice:
    """Ask a strategy for its choice, and blame it by name if it has no legal answer."""
    try:
        return view.choice_in(strategy(view))
    except BadAnswer as fault:
        raise _failed(name, str(fault), view, game_id) from None
    except (Exception, SystemExit) as error:
        raise _failed(name, f"raised {error!r}", view, game_id, place_of(error)) from error


def place_of(error: BaseException) -> str:
    """Name the last line that ran in the folder of the user's own code."""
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


def _failed(name: str, fault: str, view: View, game_id: str, place: str = "") -> StrategyFailed:
    return StrategyFailed(f"strategy {name} {fault} in game {game_id}, turn {view.turn}{place}")
