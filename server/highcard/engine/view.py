"""What a strategy for a ruleset is given."""

import reprlib
from collections import Counter
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from msgspec import Struct

from highcard.engine.cards import PlayingCard
from highcard.game.commands import OptionValue
from highcard.game.strategies import BadAnswer


class View(Struct, frozen=True, gc=False):
    """All that one seat may know when it is asked. A seat's piles and notes are NAME:SEAT."""

    kind: str
    # A choice that is a card is a PlayingCard.
    choices: tuple[Any, ...]
    count: int
    text: str
    prompt: int
    turn: int
    ruleset: str
    options: dict[str, OptionValue]
    seat: int
    names: tuple[str, ...]
    # The piles that the seat may see, from the bottom up, and how many cards every pile has.
    piles: dict[str, tuple[PlayingCard, ...]]
    sizes: dict[str, int]
    notes: dict[str, str]
    scores: tuple[int, ...]
    # Every event so far, as this seat was sent it.
    history: tuple[Any, ...]
    # From 0 up to 1, fresh for each choice: the rules read no random source themselves.
    luck: float

    @property
    def hand(self) -> tuple[PlayingCard, ...]:
        """This seat's pile called "hand"."""
        return self.piles.get(f"hand:{self.seat}", ())

    def choice_in(self, answer: Any) -> tuple[str, ...]:
        choice = words_in(answer)
        if fault := fault_in_choice(choice, self.choices, self.count):
            offered = shorten(" ".join(self.choices), 60)
            did = f"had the choices {offered}, and returned {reprlib.repr(answer)}"
            raise BadAnswer(f"{did}, but {fault},")
        return choice


def words_in(answer: object) -> tuple[str, ...]:
    """Spell one choice, or several, as a move does."""
    return tuple(map(str, answer if isinstance(answer, list | tuple | set) else [answer]))


def fault_in_choice(choice: Sequence[str], offered: Sequence[str], count: int) -> str | None:
    if len(choice) != count:
        return f"the prompt takes {count} of its choices, not {len(choice)}"
    if count == 1 and choice[0] in offered:
        return None
    for extra in Counter(choice) - Counter(offered):
        return f"{reprlib.repr(extra)} was not offered{' that often' * (extra in offered)}"
    return None


def random(view: View) -> list[str]:
    left, picked, luck = list(view.choices), [], view.luck
    for _ in range(view.count):
        # What is left of the luck after one pick is luck for the next.
        index, luck = divmod(luck * len(left), 1)
        picked.append(left.pop(int(index)))
    return picked
