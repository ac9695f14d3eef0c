"""Answering a prompt: a cursor over its choices, and those picked so far."""

from collections.abc import Sequence

from highcard.engine.cards import CARDS
from highcard.engine.events import SeatAsked
from highcard.streams.stream import Event


class Picker:
    def __init__(self, asked: SeatAsked, hand: Sequence[str], events: Sequence[Event]) -> None:
        self.prompt, self.count = asked.seq, asked.count or 1
        rest = list(asked.choices or ())
        # By place in the hand: the number of the choice that this card is.
        self.in_hand: dict[int, int] = {}
        for place, card in enumerate(hand):
            if card in rest:
                rest.remove(card)
                self.in_hand[place] = len(self.in_hand)
        # The hand's cards from left to right, and then all else.
        self.choices = [*(hand[place] for place in self.in_hand), *rest]
        # A hand is dimmed when its owner can only draw, but not while they bid.
        alike = (one for one in events if isinstance(one, SeatAsked) and one.kind == asked.kind)
        self._is_about_cards = any(choice in CARDS for one in alike for choice in one.choices or ())
        self.cursor = 0
        self.picked: list[int] = []

    @property
    def buttons(self) -> range:
        return range(len(self.in_hand), len(self.choices))

    @property
    def is_complete(self) -> bool:
        return len(self.picked) == self.count

    @property
    def answer(self) -> list[str]:
        return [self.choices[number] for number in self.picked]

    def rules_out(self, place: int) -> bool:
        return self._is_about_cards and place not in self.in_hand

    def step(self, by: int) -> None:
        self.cursor = (self.cursor + by) % len(self.choices)

    def change_row(self) -> None:
        self.cursor = 0 if self.cursor in self.buttons or not self.buttons else self.buttons[0]

    def seek(self, start: str) -> None:
        """Go to the choice that is this text, or else to the next that starts with it."""
        order = [(self.cursor + 1 + step) % len(self.choices) for step in range(len(self.choices))]
        fitting = [number for number in order if self.choices[number].startswith(start)]
        exact = [number for number in fitting if self.choices[number] == start]
        is_there = self.choices[self.cursor] == start
        self.cursor = next(iter(fitting if is_there or not exact else exact), self.cursor)

    def toggle(self) -> None:
        if self.cursor in self.picked:
            self.picked.remove(self.cursor)
        elif not self.is_complete:
            self.picked.append(self.cursor)
