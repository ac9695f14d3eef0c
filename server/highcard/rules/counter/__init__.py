"""The strong built-in strategy."""

from highcard.cards.player import house_slot
from highcard.rules.seat_view import SeatView


def counter(view: SeatView) -> int:
    """Spend the high cards, then the lowest, and keep middle cards for the end."""
    best = house_slot(view.hand)
    card = view.hand[best]
    if view.cards_left == 0 or (card and card.points >= 9):
        return best
    return min(view.playable, key=lambda choice: choice[1].rank)[0]
