"""A deck of one to six packs."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Final

from highcard.cards.card import ERROR_CARD, FACES, Card
from highcard.cards.shuffles import MAX_SEED, ShuffleName, fair_shuffle, seeded_shuffle


class Deck:
    """A pile of cards that leave from the top. Iterating gives the top card first."""

    MAX_PACKS: Final = 6
    NUM_CARDS_PER_PACK: Final = 52
    MAX_CARDS_PER_DECK: Final = MAX_PACKS * NUM_CARDS_PER_PACK
    DEALER_SUITS: Final = ("Clubs", "Diamonds", "Hearts", "Spades")
    GAME_SUITS: Final = ("Clubs", "Hearts", "Spades", "Diamonds")

    __slots__ = ("_cards", "_suits")

    def __init__(self, num_packs: int = 1, *, suits: Sequence[str] = DEALER_SUITS) -> None:
        self._suits = tuple(suits)
        self._cards: list[Card] = []
        if not self.init(num_packs):
            raise ValueError(f"a deck has 1 to {self.MAX_PACKS} packs, not {num_packs!r}")

    def init(self, num_packs: int = 1) -> bool:
        """Restock the deck. Outside 1 to 6 packs, change nothing and return False."""
        if type(num_packs) is not int or not 1 <= num_packs <= self.MAX_PACKS:
            return False
        self._cards = list(_pack(self._suits)) * num_packs
        return True

    def shuffle(self, seed: int | None = None, method: ShuffleName | None = None) -> None:
        """Reorder the cards that remain: fairly, or repeatably from a seed (by default, gcc)."""
        if seed is None:
            if method not in (None, "fair"):
                raise ValueError(f"only the fair shuffle works without a seed, not {method!r}")
            fair_shuffle(self._cards, secrets.token_bytes(32))
        elif type(seed) is int and 1 <= seed <= MAX_SEED:
            seeded_shuffle(self._cards, method or "gcc", seed)
        else:
            raise ValueError(f"a seed is a whole number from 1 to {MAX_SEED}, not {seed!r}")

    def arrange(self, top_first: Iterable[Card]) -> None:
        """Replace the cards with these."""
        self._cards = list(top_first)[::-1]

    def deal_card(self) -> Card:
        """Remove and return the top card, or the error card when there is none."""
        return self._cards.pop() if self._cards else ERROR_CARD

    def inspect_card(self, k: int) -> Card:
        """Return the card at position ``k`` from the bottom, or the error card."""
        return card_at(self._cards, k)

    @property
    def top_card(self) -> int:
        """How many cards remain."""
        return len(self._cards)

    def is_empty(self) -> bool:
        return not self._cards

    def __iter__(self) -> Iterator[Card]:
        return reversed(self._cards)

    def __copy__(self) -> "Deck":
        twin = object.__new__(Deck)
        twin._suits, twin._cards = self._suits, self._cards.copy()
        return twin

    def __str__(self) -> str:
        spellings = [card.short for card in self]
        width = len(FACES)
        rows = (spellings[start : start + width] for start in range(0, len(spellings), width))
        return "\n".join("  ".join(row) for row in rows)


def card_at(cards: Sequence[Card], k: int) -> Card:
    return cards[k] if type(k) is int and 0 <= k < len(cards) else ERROR_CARD


@cache
def _pack(suits: tuple[str, ...]) -> tuple[Card, ...]:
    if sorted(suits) != sorted(Deck.DEALER_SUITS):
        raise ValueError(f"a suit order names each of the four suits once, not {suits!r}")
    return tuple(Card(face, suit) for suit in suits for face in FACES)
