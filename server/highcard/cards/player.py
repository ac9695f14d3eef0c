"""A player of the game: a name, a score and three slots."""

from collections.abc import Sequence
from typing import Final

from highcard.cards.card import ERROR_CARD, Card
from highcard.cards.deck import Deck

SLOTS: Final = 3
_EMPTY_SLOT: Final = "_____"


def highest_slot(slots: Sequence[Card | None]) -> int:
    """The slot of the highest card, and of two identical cards the lower slot."""
    best, best_rank = 0, -1
    for slot, card in enumerate(slots):
        if card is not None and card.rank > best_rank:
            best, best_rank = slot, card.rank
    return best


class Player:
    __slots__ = ("name", "score", "slots")

    def __init__(self, name: str) -> None:
        self.name = name
        self.score = 0
        self.slots: list[Card | None] = [None] * SLOTS

    def draw_card(self, deck: Deck) -> Card:
        """Draw into the first empty slot.

        With a full hand or an empty deck, draw nothing and return the error card.
        """
        if None not in self.slots or deck.is_empty():
            return ERROR_CARD
        card = self.slots[self.slots.index(None)] = deck.deal_card()
        return card

    def play_card(self, slot: int | None = None) -> Card:
        """Give up the card in a slot, by default the highest; the error card if none."""
        if slot is None:
            slot = highest_slot(self.slots)
        card = self.slots[slot] if 0 <= slot < SLOTS else None
        if card is None:
            return ERROR_CARD
        self.slots[slot] = None
        return card

    def add_score(self, card: Card) -> None:
        self.score += card.points

    def empty_hand(self) -> bool:
        """Whether every slot is empty."""
        return not any(self.slots)

    def describe(self, *, won_turn: bool = False) -> str:
        cards = " ".join(card.short if card else _EMPTY_SLOT for card in self.slots)
        return f"{self.name}{'*' if won_turn else ' '} {cards} ({self.score})"

    def __copy__(self) -> "Player":
        twin = object.__new__(Player)
        twin.name, twin.score, twin.slots = self.name, self.score, self.slots.copy()
        return twin

    def __str__(self) -> str:
        return self.describe()
