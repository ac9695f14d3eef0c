"""Choosing a card by what it earns now, and what the other two will earn if they are kept."""

from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import Final

from highcard.cards.player import SLOTS
from highcard.rulesets.highcard.counter.forecast import Chances, forecast
from highcard.rulesets.highcard.counter.reading import POINTS, Rival, cards_for
from highcard.rulesets.highcard.seat_view import SeatView

# Fitted to classic games against `highest`; the results vary little around these values.
_EXPECTED_GAIN: Final = 25
_VARIANCE_A_TURN: Final = 150
_MOST_CAUTION: Final = 0.03


class _Turn:
    """The rivals' plays in one turn, as one card to beat and a pot."""

    def __init__(self, plays: Sequence[Chances]) -> None:
        # The top card's points, its chance, the rivals' points in all, and the share of the pot
        # that an average rival takes if we do not beat or match it.
        self._tops: list[tuple[int, float, float, float]] = []
        below, points_below = [0.0] * len(plays), [0.0] * len(plays)
        all_below = pot_below = 0.0
        for top in POINTS:
            within, pot, under, alone = 1.0, 0.0, 1.0, 0.0
            for rival, chances in enumerate(plays):
                chance, lower = chances[top], below[rival]
                under, alone = under * lower, alone * lower + under * chance
                below[rival] = lower = lower + chance
                points_below[rival] += chance * top
                within, pot = within * lower, pot * lower + within * points_below[rival]
            if (chance := within - all_below) > 1e-9:
                share = alone / chance / len(plays)
                self._tops.append((top, chance, (pot - pot_below) / chance, share))
            all_below, pot_below = within, pot

    def worth(self, points: int, caution: float = 0) -> float:
        """What a card is expected to add to our lead, less a price on the variance."""
        mean = square = 0.0
        for top, chance, pot, share in self._tops:
            if top != points:
                gain = pot + points if points > top else -share * (pot + points)
                mean += chance * gain
                square += chance * gain * gain
        return mean - caution * (square - mean * mean)


def plan(view: SeatView, rivals: Sequence[Rival]) -> int:
    deck, forecasts = forecast(view, rivals)
    now, middle, next_to_last, last = map(_Turn, zip(*forecasts, strict=True))
    hand = {slot: card.points for slot, card in view.playable}
    cards = cards_for(view, view.seat)
    draws = max(0, cards - SLOTS - len(view.history))
    caution = _caution(view, middle, deck, draws)
    if not draws:
        later = [next_to_last, last][2 - (view.turns - view.turn) :]
        return _best_order(hand, [now, *later], caution)[0]
    # A spare card is never played, which is worth 0.
    endings = [last] if cards > view.turns else [next_to_last, last]
    usual = {points: middle.worth(points, caution) for points in POINTS}
    bonuses = {
        points: sum(turn.worth(points, caution) for turn in endings) / 2 - usual[points]
        for points in POINTS
    }

    def value(slot: int) -> float:
        kept = [points for other, points in hand.items() if other != slot]
        gain_now = now.worth(hand[slot], caution) - usual[hand[slot]]
        return gain_now + _keeping(kept, bonuses, deck, draws)

    return max(hand, key=value)


def _caution(view: SeatView, middle: _Turn, deck: Chances, draws: int) -> float:
    """The price of variance: positive when we expect to win, and negative when we need luck."""
    best_rival = max(score for seat, score in enumerate(view.scores) if seat != view.seat)
    usual = {points: middle.worth(points) for points in POINTS}
    in_hand = sum(usual[card.points] for _, card in view.playable)
    in_deck = draws * sum(deck[points] * usual[points] for points in POINTS)
    lead = view.scores[view.seat] - best_rival + in_hand + in_deck + _EXPECTED_GAIN
    caution = lead / (2 * _VARIANCE_A_TURN * (draws + 1))
    # Pots grow with the table.
    return max(-_MOST_CAUTION, min(_MOST_CAUTION, caution)) * 2 / len(view.scores)


def _keeping(kept: list[int], bonuses: Chances, deck: Chances, draws: int) -> float:
    """The expected bonus of the two best cards among those kept and those still to be drawn."""
    expected = chance = 0.0
    held = 0
    for points, worse in pairwise(sorted(POINTS, key=bonuses.__getitem__, reverse=True)):
        held += kept.count(points)
        chance = min(1.0, chance + deck[points])
        none, one = (1 - chance) ** draws, draws * chance * (1 - chance) ** (draws - 1)
        at_least_this_good = (2 - 2 * none - one, 2 - none, 2)[held]
        expected += at_least_this_good * (bonuses[points] - bonuses[worse])
    return expected


def _best_order(hand: dict[int, int], turns: list[_Turn], caution: float) -> tuple[int, ...]:
    def value(slots: tuple[int, ...]) -> float:
        return sum(turn.worth(hand[slot], caution) for slot, turn in zip(slots, turns, strict=True))

    return max(permutations(hand, len(turns)), key=value)
