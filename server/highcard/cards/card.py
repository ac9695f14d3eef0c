"""One playing card."""

from functools import total_ordering
from typing import Final, NoReturn

FACES: Final = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_POINTS: Final = (15, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
_SUITS_LOW_TO_HIGH: Final = ("Diamonds", "Spades", "Hearts", "Clubs")


@total_ordering
class Card:
    """An immutable card, ordered by points, then face, then suit.

    There is one object for each card, so equality and hashing are by identity.
    """

    __slots__ = ("code", "error_flag", "face", "long", "points", "rank", "short", "suit")

    face: str
    suit: str
    points: int
    rank: int
    code: str
    short: str
    long: str
    error_flag: bool

    def __new__(cls, face: str | int, suit: str) -> "Card":
        """Take a face such as ``"10"`` or ``"K"``, and a suit's name or initial."""
        card = _BY_FACE_AND_SUIT.get((str(face), str(suit)))
        if card is None:
            raise ValueError(
                f"no card has face {face!r} and suit {suit!r}: faces are {' '.join(FACES)}, "
                f"and suits are {', '.join(sorted(_SUITS_LOW_TO_HIGH))}"
            )
        return card

    @staticmethod
    def parse(text: str) -> "Card":
        """Read ``10D``, ``10D[10]`` or ``T of Diamonds``."""
        card = _BY_SPELLING.get(text) if isinstance(text, str) else None
        if card is None:
            raise ValueError(f"{text!r} is not a card like '10D', '10D[10]' or 'T of Diamonds'")
        return card

    def __lt__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.rank < other.rank

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("cards are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("cards are immutable")

    def __reduce__(self) -> str | tuple[object, ...]:
        if self.points:
            return Card, (self.face, self.suit)
        return "ERROR_CARD" if self.error_flag else "FACE_DOWN"

    def __str__(self) -> str:
        return self.short

    def __repr__(self) -> str:
        return f"Card({self.face!r}, {self.suit!r})" if self.points else f"<Card {self.short}>"


def _mint(**attributes: object) -> Card:
    card = object.__new__(Card)
    for name, value in attributes.items():
        object.__setattr__(card, name, value)
    return card


def _real_card(face: str, suit: str) -> Card:
    position = FACES.index(face)
    points = _POINTS[position]
    # Aces are high; the other faces already run in order of points.
    face_rank = (position - 1) % len(FACES)
    return _mint(
        face=face,
        suit=suit,
        points=points,
        rank=face_rank * 4 + _SUITS_LOW_TO_HIGH.index(suit),
        code=f"{face}{suit[0]}",
        short=f"{face}{suit[0]}[{points}]",
        long=f"{'T' if face == '10' else face} of {suit}",
        error_flag=False,
    )


def _placeholder(text: str, *, error_flag: bool) -> Card:
    return _mint(
        face="", suit="", points=0, rank=-1, code=text, short=text, long=text, error_flag=error_flag
    )


MASTER_PACK: Final = tuple(_real_card(face, suit) for suit in _SUITS_LOW_TO_HIGH for face in FACES)
BY_CODE: Final = {card.code: card for card in MASTER_PACK}
ERROR_CARD: Final = _placeholder("** illegal **", error_flag=True)
# Stands in a slot whose card the viewer may not see.
FACE_DOWN: Final = _placeholder("?????", error_flag=False)

_BY_SPELLING: Final = {
    spelling: card for card in MASTER_PACK for spelling in (card.code, card.short, card.long)
}
_BY_FACE_AND_SUIT: Final = {
    (face, suit): card
    for card in MASTER_PACK
    for face in (card.face, card.long[0])
    for suit in (card.suit, card.suit[0])
}
