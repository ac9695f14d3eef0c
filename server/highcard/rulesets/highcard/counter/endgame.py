"""The last four turns of a two-seat game, worked out for every way that the cards can lie."""

from bisect import bisect_right
from collections import Counter
from itertools import permutations
from operator import lt
from typing import Final

from highcard.rulesets.highcard.counter.reading import Rival
from highcard.rulesets.highcard.seat_view import SeatView

# Cards left in the deck. A turn earlier there are 42 times as many orders, for very little gain.
SOLVED_FROM: Final = 2


def solve(view: SeatView, rival: Rival) -> int:
    """Return the slot with the best chance to win, and among those the best margin."""
    hand = {slot: card.points for slot, card in view.playable}
    lead = view.scores[view.seat] - view.scores[rival.seat]
    futures = _futures(rival, view.cards_left)

    def prospects(slot: int) -> tuple[int, int]:
        kept = [points for other, points in hand.items() if other != slot]
        results = margins = 0
        for ((played, *later), drawn), ways in futures.items():
            margin = lead + _swing(hand[slot], played) + _best_answer([*kept, *drawn], later)
            results += ways * ((margin > 0) - (margin < 0))
            margins += ways * margin
        return results, margins

    return max(hand, key=prospects)


def _futures(rival: Rival, cards_left: int) -> Counter[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Count the ways to each future: all the rival's plays, and our draw if there is one."""
    cards, unseen, held = rival.habit.cards, rival.unseen, len(rival.reaches)
    points = [cards[bisect_right(unseen, index)].points for index in range(unseen[-1])]
    futures: Counter[tuple[tuple[int, ...], tuple[int, ...]]] = Counter()
    # Each order of the unseen cards gives the rival's hand, then its draw, then ours.
    for order in permutations(range(len(points))):
        if all(map(lt, order, rival.reaches)):
            theirs = order[: held + cards_left // 2]
            now = max(order[:held])
            plays = now, *sorted(set(theirs) - {now}, reverse=True)
            ours = order[len(theirs) :]
            futures[tuple([points[i] for i in plays]), tuple([points[i] for i in ours])] += 1
    return futures


def _best_answer(ours: list[int], theirs: list[int]) -> int:
    return max([sum(map(_swing, order, theirs)) for order in permutations(ours)])


def _swing(ours: int, theirs: int) -> int:
    return 0 if ours == theirs else ours + theirs if ours > theirs else -ours - theirs
