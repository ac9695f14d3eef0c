"""What each seat can expect to score if all play at random from some turn on.

Seats choose apart from each other, so a turn's worth follows from each seat's own chances.
Sums are plain loops: `sum` rounds floats differently from Python 3.12 on, and standings that
rest on these figures must come out the same everywhere.
"""

from collections.abc import Iterator, Sequence
from typing import Final

from highcard.cards.card import MASTER_PACK
from highcard.cards.player import SLOTS
from highcard.rulesets.highcard.review.seat_cards import SeatCards

_POINTS: Final = tuple(sorted({card.points for card in MASTER_PACK}))
_PLACE: Final = {points: place for place, points in enumerate(_POINTS)}


def still_to_win(dealt: Sequence[SeatCards], played: int) -> list[float]:
    """Return each seat's expected points from the turns after the first `played`."""
    seats = range(len(dealt))
    rivals = [[rival for rival in seats if rival != seat] for seat in seats]
    expected = [0.0] * len(dealt)
    for chances in zip(*[_chances(theirs, played) for theirs in dealt], strict=True):
        # By seat: the chance of a card below `points`, and that weighted by the card's points.
        below, points_below = [0.0] * len(dealt), [0.0] * len(dealt)
        for points, by_seat in zip(_POINTS, zip(*chances, strict=True), strict=True):
            for seat, wins in enumerate(by_seat):
                if wins:
                    pot = wins * points
                    for rival in rivals[seat]:
                        pot = pot * below[rival] + wins * points_below[rival]
                        wins *= below[rival]
                    expected[seat] += pot
            for seat, chance in enumerate(by_seat):
                if chance:
                    below[seat] += chance
                    points_below[seat] += chance * points
    return expected


def _chances(theirs: SeatCards, played: int) -> Iterator[list[float]]:
    """Yield, for each later turn, the chance that the seat plays each number of points."""
    hand = theirs.hands[played]
    size = SLOTS - hand.count(0)
    held = [float(hand.count(points)) for points in _POINTS]
    for drawn in theirs.drawn[played:]:
        chances = [copies / size for copies in held]
        yield chances
        size -= 1
        held = [chance * size for chance in chances]
        if drawn:
            held[_PLACE[drawn]] += 1
            size += 1
