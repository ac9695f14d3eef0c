"""The cards that a viewer has not seen yet."""

from collections import Counter
from typing import Final

from highcard.cards.card import BY_CODE, Card
from highcard.rulesets.highcard.state import ClassicGame

BEST_FIRST: Final = sorted(BY_CODE.values(), reverse=True)


def unseen_cards(game: ClassicGame) -> Counter[Card]:
    """Count the cards that are neither played nor face up in a hand."""
    unseen = Counter(dict.fromkeys(BEST_FIRST, game.created.packs))
    unseen -= Counter(card for turn in game.history for card in turn.cards)
    unseen -= Counter(card for player in game.players for card in player.slots if card)
    return unseen
