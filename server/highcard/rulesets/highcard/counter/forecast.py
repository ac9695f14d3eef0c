"""The chances of what each rival plays: now, in the middle of the game, and at its end."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from highcard.cards.player import SLOTS
from highcard.rulesets.highcard.counter.reading import POINTS, Rival, cards_for
from highcard.rulesets.highcard.seat_view import SeatView

# By a card's points.
Chances = dict[int, float]


class Forecast(NamedTuple):
    now: Chances
    # Any turn after this one and before the last two.
    middle: Chances
    next_to_last: Chances
    last: Chances


class _Hand(NamedTuple):
    """Lists run along the rival's order of points, and count that far and no further."""

    unseen: list[int]
    # For each held card: the chance that it stands no later.
    cards: list[list[float]]
    # How many of the held cards are expected to.
    total: list[float]


def forecast(view: SeatView, rivals: Sequence[Rival]) -> tuple[Chances, list[Forecast]]:
    """Return the chances for a card drawn from the deck, and for each rival's plays."""
    hands = [_hand(rival) for rival in rivals]
    left = _spread(rivals[0], hands[0].unseen)
    for rival, hand in zip(rivals, hands, strict=True):
        for points, held in _spread(rival, hand.total).items():
            left[points] = max(0.0, left[points] - held)
    size = sum(left.values()) or 1
    deck = {points: left[points] / size for points in POINTS}
    return deck, [_plays(view, *pair, deck) for pair in zip(rivals, hands, strict=True)]


def _hand(rival: Rival) -> _Hand:
    unseen = [rival.unseen[place] for place in rival.habit.last_places.values()]
    cards, total = [], [0.0] * len(POINTS)
    for taken, reach in enumerate(rival.reaches):
        card = [
            (count - held) / (reach - taken) if count < reach else 1.0
            for count, held in zip(unseen, total, strict=True)
        ]
        cards.append(card)
        total = [held + chance for held, chance in zip(total, card, strict=True)]
    return _Hand(unseen, cards, total)


def _plays(view: SeatView, rival: Rival, hand: _Hand, deck: Chances) -> Forecast:
    """The rival plays its latest card now, and is left with its earliest ones at the end."""
    cards = cards_for(view, rival.seat)
    draws = max(0, cards - SLOTS - len(view.history))
    has_spare = cards > view.turns
    middle_turns = view.turns - view.turn - 2
    drawn = accumulate([deck[points] for points in rival.habit.last_places])
    rows = []
    for index, (count, total, draw) in enumerate(zip(hand.unseen, hand.total, drawn, strict=True)):
        now = 1.0
        none, one, two = _few_of(draws, min(draw, 1.0))
        for taken, reach in enumerate(rival.reaches):
            if count < reach:
                now *= (count - taken) / (reach - taken)
            hit = hand.cards[taken][index]
            miss = 1 - hit
            none, one, two = none * miss, one * miss + none * hit, two * miss + one * hit
        first = 1 - none
        second = first - one
        last, next_to_last = (second, second - two) if has_spare else (first, second)
        rest = total + draws * draw - now - next_to_last - last - first * has_spare
        rows.append((now, rest / middle_turns if middle_turns > 0 else now, next_to_last, last))
    return Forecast(*[_spread(rival, column) for column in zip(*rows, strict=True)])


def _few_of(tries: int, chance: float) -> tuple[float, float, float]:
    """The chances of exactly 0, 1 and 2 successes."""
    miss = 1 - chance
    return (
        miss**tries,
        tries * chance * miss ** max(0, tries - 1),
        tries * (tries - 1) / 2 * chance**2 * miss ** max(0, tries - 2),
    )


def _spread(rival: Rival, running: Sequence[float]) -> Chances:
    """Turn running totals along the rival's order into an amount for each number of points."""
    steps = zip(rival.habit.last_places, running, (0.0, *running), strict=False)
    return {points: total - before if total > before else 0.0 for points, total, before in steps}
