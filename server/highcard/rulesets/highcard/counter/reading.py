"""What the cards played so far reveal of the other hands."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from typing import Final, NamedTuple

from highcard.cards.card import MASTER_PACK, Card
from highcard.cards.player import SLOTS
from highcard.rulesets.highcard.seat_view import SeatView

_BY_RANK: Final = sorted(MASTER_PACK)
POINTS: Final = tuple(sorted({card.points for card in MASTER_PACK}))


class Habit:
    """A way to play: always give up the card that stands last in one fixed order."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = tuple(cards)
        self.place_of_rank = [cards.index(card) for card in _BY_RANK]
        # Each number of points, in this order, with the place of the last card that has it.
        self.last_places = {card.points: place for place, card in enumerate(cards)}


_HIGHEST: Final = Habit(_BY_RANK)
_LOWEST: Final = Habit(_BY_RANK[::-1])
# How a thinking player beats `highest`. Against random play, assuming it costs nothing.
_KEEPS_MIDDLE: Final = Habit(
    sorted(_BY_RANK, key=lambda card: (5, 6, 4, 7, 8, 9, 3, 10, 2, 15).index(card.points))
)
# How likely a stranger is to have each strict habit, against 1 for having neither.
_ODDS: Final = {_HIGHEST: 2.0, _LOWEST: 0.5}


class Rival(NamedTuple):
    """Line the unseen cards up in the order of the habit: each held card is near the front."""

    seat: int
    habit: Habit
    # By place in the habit's order: how many unseen cards stand there or earlier.
    unseen: list[int]
    # For each card in the hand, ascending: how many of the unseen cards it could be.
    reaches: list[int]


def read_table(view: SeatView) -> list[Rival]:
    copies = [view.packs] * len(_BY_RANK)
    for turn in view.history:
        for card in turn.cards:
            copies[card.rank] -= 1
    for _, card in view.playable:
        copies[card.rank] -= 1
    unseen = {
        habit: list(accumulate([copies[card.rank] for card in habit.cards]))
        for habit in (*_ODDS, _KEEPS_MIDDLE)
    }
    return [_read(view, seat, unseen) for seat in range(len(view.scores)) if seat != view.seat]


def cards_for(view: SeatView, seat: int) -> int:
    """How many cards a seat gets in the whole game. The first seats may get one to spare."""
    return view.turns + (seat < view.packs * len(_BY_RANK) % len(view.scores))


def _read(view: SeatView, seat: int, unseen: dict[Habit, list[int]]) -> Rival:
    """Pick the habit that best explains the seat's plays."""
    plays = [(turn.slots[seat], turn.cards[seat].rank) for turn in view.history]
    emptied = {slot for slot, _ in plays[cards_for(view, seat) - SLOTS :]}
    held = [slot for slot in range(SLOTS) if slot not in emptied]
    likeliest, best_odds = None, float(SLOTS) ** -len(plays)
    for habit, odds in _ODDS.items():
        if limits := _limits(habit, plays):
            counts = unseen[habit]
            reaches = sorted([counts[limits[slot]] for slot in held])
            odds *= prod(max(0, reach - i) / (counts[-1] - i) for i, reach in enumerate(reaches))
            if odds > best_odds:
                likeliest, best_odds = Rival(seat, habit, counts, reaches), odds
    return likeliest or _guess(seat, unseen[_KEEPS_MIDDLE], plays, held)


def _limits(habit: Habit, plays: list[tuple[int, int]]) -> list[int] | None:
    """For each slot, the latest place its card can have. None if a play broke the habit."""
    anything = len(habit.cards) - 1
    limits = [anything] * SLOTS
    for slot, rank in plays:
        place = habit.place_of_rank[rank]
        if place > limits[slot]:
            return None
        limits = [limit if limit < place else place for limit in limits]
        limits[slot] = anything
    return limits


def _guess(seat: int, unseen: list[int], plays: list[tuple[int, int]], held: list[int]) -> Rival:
    """With no strict habit to go by: the longer a card has been kept, the better it is liked."""
    drawn_after = {slot: turn for turn, (slot, _) in enumerate(plays, start=1)}
    ages = sorted([len(plays) - drawn_after.get(slot, 0) for slot in held], reverse=True)
    reaches = [max(i + 1, unseen[-1] * 2 // (age + 2)) for i, age in enumerate(ages)]
    return Rival(seat, _KEEPS_MIDDLE, unseen, reaches)
