"""What a strategy is given."""

from collections.abc import Callable

from msgspec import Struct

from highcard.cards.card import Card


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


Strategy = Callable[[SeatView], int]
