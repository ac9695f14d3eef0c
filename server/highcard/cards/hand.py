"""A hand of any size, as `deal` fills it."""

from collections.abc import Iterator

from highcard.cards.card import ERROR_CARD, Card
from highcard.cards.deck import Deck, card_at


class Hand:
    """Up to a whole six-pack deck, in the order taken."""

    __slots__ = ("_cards",)

    def __init__(self) -> None:
        self._cards: list[Card] = []

    def take_card(self, card: Card) -> bool:
        """Add a card. Return False, and add nothing, if it is no real card or there is no room."""
        if not isinstance(card, Card) or card.error_flag:
            return False
        if len(self._cards) == Deck.MAX_CARDS_PER_DECK:
            return False
        self._cards.append(card)
        return True

    def play_card(self) -> Card:
        """Remove and return the card taken last, or the error card when there is none."""
        return self._cards.pop() if self._cards else ERROR_CARD

    def inspect_card(self, k: int) -> Card:
        """Return the card at position ``k``, 0 being the first taken, or the error card."""
        return card_at(self._cards, k)

    def reset_hand(self) -> None:
        self._cards.clear()

    @property
    def num_cards(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __str__(self) -> str:
        listing = ", ".join(card.long for card in self._cards)
        return f"Hand = ( {listing} )" if listing else "Hand = ( )"
