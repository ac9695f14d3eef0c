"""The most that a seat could have scored, knowing every card and every other seat's plays."""

from collections.abc import Generator, Sequence

from highcard.review.streams import Stream

_Hand = tuple[int, ...]


def best_line(
    streams: Sequence[Stream], seat: int
) -> Generator[None, None, tuple[int, tuple[int, ...]]]:
    """Return the score and the slot for each turn. Where nothing is lost, it plays as was played.

    Only a card's points matter, so a turn can begin with at most 55 different hands. It
    yields after each small step.
    """
    own = streams[seat]
    rivals = [stream.played for stream in streams if stream is not own]
    # By turn: the points to beat, and the pot without this seat's card.
    stakes = [(max(cards), sum(cards)) for cards in zip(*rivals, strict=True)]

    reachable = [{tuple(sorted(own.hands[0]))}]
    for drawn in own.drawn:
        reachable.append(
            {_after(hand, card, drawn) for hand in reachable[-1] for card in hand if card}
        )
        yield

    # By turn, for each hand: the most that the turns from there on can bring.
    to_come = [dict.fromkeys(hands, 0) for hands in reachable]

    def outcome(turn: int, hand: _Hand, card: int) -> int:
        to_beat, pot = stakes[turn]
        gain = pot + card if card > to_beat else 0
        return gain + to_come[turn + 1][_after(hand, card, own.drawn[turn])]

    for turn in reversed(range(len(stakes))):
        for hand in reachable[turn]:
            to_come[turn][hand] = max([outcome(turn, hand, card) for card in hand if card])
        yield

    slots, line = list(own.hands[0]), []
    for turn, drawn in enumerate(own.drawn):
        *_, slot = max(
            (outcome(turn, tuple(slots), card), card == own.played[turn], at == own.slots[turn], at)
            for at, card in enumerate(slots)
            if card
        )
        slots[slot] = drawn
        line.append(slot)
    return max(to_come[0].values()), tuple(line)


def _after(hand: _Hand, card: int, drawn: int) -> _Hand:
    cards = list(hand)
    cards[cards.index(card)] = drawn
    cards.sort()
    return tuple(cards)
