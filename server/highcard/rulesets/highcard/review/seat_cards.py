"""The cards that each seat got. The shuffle fixes them, whatever anyone plays."""

from typing import NamedTuple

from highcard.cards.player import SLOTS
from highcard.rulesets.highcard.state import ClassicGame


class SeatCards(NamedTuple):
    """One seat's cards, as their points."""

    # By slot: the hand before the first turn, and after each one. An empty slot holds 0.
    hands: list[tuple[int, ...]]
    # By turn: the slot that was played, the card in it, and the card drawn after it, or 0.
    slots: list[int]
    played: list[int]
    drawn: list[int]


def cards_of(game: ClassicGame, seat: int) -> SeatCards:
    """Undo the turns: what a slot holds after a turn that emptied it was drawn in that turn."""
    held = game.players[seat].slots if game.players else [None] * SLOTS
    hand = [card.points if card else 0 for card in held]
    hands, slots, played, drawn = [tuple(hand)], [], [], []
    for turn in reversed(game.history):
        slot = turn.slots[seat]
        drawn.append(hand[slot])
        hand[slot] = turn.cards[seat].points
        slots.append(slot)
        played.append(hand[slot])
        hands.append(tuple(hand))
    return SeatCards(hands[::-1], slots[::-1], played[::-1], drawn[::-1])
