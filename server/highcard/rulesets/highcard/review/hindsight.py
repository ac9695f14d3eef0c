"""The most that a seat could have scored, knowing every card and every other seat's plays."""

from collections.abc import Generator, Sequence
from functools import cache
from typing import Final

from highcard.cards.card import MASTER_PACK
from highcard.rulesets.highcard.review.seat_cards import SeatCards
from highcard.rulesets.highcard.seat_view import turn_winner

_Hand = tuple[int, ...]
_POINTS: Final = {card.points for card in MASTER_PACK}


def best_line(
    dealt: Sequence[SeatCards], seat: int
) -> Generator[None, None, tuple[int, tuple[int, ...]]]:
    """Return the score and the slot for each turn. Where nothing is lost, it plays as was played.

    Only a card's points matter, so a turn can begin with at most 55 different hands. It
    yields after each small step.
    """
    own = dealt[seat]
    rivals = [theirs.played for theirs in dealt if theirs is not own]
    # By turn: what a card of so many points would win.
    gains = [
        {card: (card + sum(others)) * (turn_winner((card, *others)) == 0) for card in _POINTS}
        for others in zip(*rivals, strict=True)
    ]

    reachable = [{tuple(sorted(own.hands[0]))}]
    for drawn in own.drawn:
        reachable.append({after for hand in reachable[-1] for _, after in _moves(hand, drawn)})
        yield

    # By turn, for each hand: the most that the turns from there on can bring.
    to_come = [dict.fromkeys(hands, 0) for hands in reachable]
    for turn in reversed(range(len(gains))):
        gain, drawn, now, later = gains[turn], own.drawn[turn], to_come[turn], to_come[turn + 1]
        for hand in reachable[turn]:
            now[hand] = max([gain[card] + later[after] for card, after in _moves(hand, drawn)])
        yield

    slots, line = list(own.hands[0]), []
    for turn, drawn in enumerate(own.drawn):
        moves = _moves(tuple(sorted(slots)), drawn)
        outcomes = {card: gains[turn][card] + to_come[turn + 1][after] for card, after in moves}
        *_, slot = max(
            (outcomes[card], card == own.played[turn], at == own.slots[turn], at)
            for at, card in enumerate(slots)
            if card
        )
        slots[slot] = drawn
        line.append(slot)
    return max(to_come[0].values()), tuple(line)


# There are only about 3,000 different questions, and each game asks many of them.
@cache
def _moves(hand: _Hand, drawn: int) -> tuple[tuple[int, _Hand], ...]:
    """Return each card that can be played, with the hand that it leads to."""
    low, middle, high = hand
    kept = {low: (middle, high), middle: (low, high), high: (low, middle)}
    return tuple((card, tuple(sorted((*rest, drawn)))) for card, rest in kept.items() if card)
