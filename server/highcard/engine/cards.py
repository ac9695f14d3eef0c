"""The cards of a ruleset. Each is its own code, such as "10D", and is worth what the rules say."""

from collections.abc import Iterable
from typing import Final, Self

FACES: Final = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS: Final = ("Clubs", "Diamonds", "Spades", "Hearts")


class Mistake(Exception):
    """The rules asked for something that cannot be done."""


class PlayingCard(str):
    """It equals its code, so `card == "QS"` and `"2C" in hand` say what they seem to."""

    code: str
    face: str
    suit: str
    # From 2 up to 14 for an ace. A joker has 0, and no suit.
    rank: int
    # Its place in a sorted hand.
    order: int

    @classmethod
    def _mint(cls, code: str, face: str, suit: str, rank: int, order: int) -> Self:
        card = cls(code)
        vars(card).update(code=code, face=face, suit=suit, rank=rank, order=order)
        return card

    def __setattr__(self, name: str, value: object) -> None:
        raise Mistake("every game shares the same cards, so one cannot be changed")


JOKER: Final = PlayingCard._mint("JK", "Joker", "", 0, 52)
CARDS: Final = {
    face + suit[0]: PlayingCard._mint(face + suit[0], face, suit, rank + 2, row * 13 + rank)
    for row, suit in enumerate(SUITS)
    for rank, face in enumerate(FACES)
} | {"JK": JOKER}


def card(code: str) -> PlayingCard:
    """Return the card with this code."""
    if not (isinstance(code, str) and code in CARDS):
        raise Mistake(f"{code!r} is not a card, such as '10D', 'QS' or 'JK'")
    return CARDS[code]


def pack(
    *,
    faces: Iterable[str] = FACES,
    suits: Iterable[str] = SUITS,
    copies: int = 1,
    jokers: int = 0,
) -> list[PlayingCard]:
    """Return the usual 52 cards, or a pack that is stripped, doubled or has jokers."""
    faces, suits = [str(face) for face in faces], list(suits)
    for given, known in ((faces, FACES), (suits, SUITS)):
        if unknown := [name for name in given if name not in known]:
            raise Mistake(f"{unknown[0]!r} is none of {', '.join(known)}")
    return [CARDS[face + suit[0]] for suit in suits for face in faces] * copies + [JOKER] * jokers
