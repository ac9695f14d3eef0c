"""Highcard's library: the cards, and what a strategy sees."""

from highcard.cards.card import Card
from highcard.cards.deck import Deck
from highcard.cards.hand import Hand
from highcard.cards.player import Player
from highcard.rulesets.highcard.seat_view import SeatView, Strategy, Turn

__all__ = ["Card", "Deck", "Hand", "Player", "SeatView", "Strategy", "Turn"]
