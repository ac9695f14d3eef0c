"""The strong built-in strategy: count the cards, read the rivals, and plan the last turns.

Nearly every card gets played, so all there is to choose is which turn it meets. A rival who
plays by habit is left with known cards at the end, and the gain lies in keeping the right
answers to those.
"""

from highcard.rulesets.highcard.counter.endgame import SOLVED_FROM, solve
from highcard.rulesets.highcard.counter.planning import plan
from highcard.rulesets.highcard.counter.reading import read_table
from highcard.rulesets.highcard.seat_view import SeatView


def counter(view: SeatView) -> int:
    playable = view.playable
    if len({card.points for _, card in playable}) == 1:
        return playable[0][0]
    rivals = read_table(view)
    if len(rivals) == 1 and view.cards_left <= SOLVED_FROM:
        return solve(view, rivals[0])
    return plan(view, rivals)
