"""What a strategy of the classic game is given, and who wins a turn."""

import operator
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from highcard.cards.card import Card
from highcard.cards.player import SLOTS
from highcard.game.strategies import BadAnswer


def turn_winner(points: Sequence[int]) -> int | None:
    """Return the seat whose card has the most points, unless the most is shared."""
    most = max(points)
    return points.index(most) if points.count(most) == 1 else None


class Turn(Struct, frozen=True, gc=False):
    """A resolved turn: the card and the slot that each seat played, and the seat that won."""

    cards: tuple[Card, ...]
    slots: tuple[int, ...]
    winner: int | None


class SeatView(Struct, frozen=True, gc=False):
    """All that one seat may know when it chooses a card."""

    seat: int
    turn: int
    turns: int
    packs: int
    hand: tuple[Card | None, ...]
    scores: tuple[int, ...]
    cards_left: int
    history: tuple[Turn, ...]
    # From 0 up to 1, fresh for each choice: the rules read no random source themselves.
    luck: float

    @property
    def playable(self) -> list[tuple[int, Card]]:
        """The slots that hold a card, each with its card."""
        return [(slot, card) for slot, card in enumerate(self.hand) if card is not None]

    @property
    def prompt(self) -> int:
        return self.turn

    def choice_in(self, answer: Any) -> int:
        # Other libraries' integers will do, such as NumPy's, but not True or 1.0.
        try:
            slot = -1 if answer is True or answer is False else operator.index(answer)
        except TypeError:
            slot = -1
        if not 0 <= slot < SLOTS:
            raise BadAnswer(f"returned {reprlib.repr(answer)}, which is not slot 0, 1 or 2,")
        if self.hand[slot] is None:
            raise BadAnswer(f"picked the empty slot {slot}")
        return slot


Strategy = Callable[[SeatView], int]
