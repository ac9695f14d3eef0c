"""Say how many tricks you will take, and take exactly that many.

Each hand has one card fewer than the last, down to one. After the deal a card is turned up, and its
suit is trumps.

Everyone bids in turn, the dealer last. The dealer may not bid so that the bids add up to the number
of tricks, so somebody must fail.

The player after the dealer leads. Follow suit if you can. The highest trump takes the trick, or
else the highest card of the suit that was led, and leads to the next.

Each trick is 1 point, and an exact bid is 10 more. The highest score wins.
"""

from collections.abc import Sequence

from highcard.rules import (
    EVERYONE,
    Ask,
    Asking,
    Option,
    Pile,
    PlayingCard,
    Table,
    View,
    pack,
    ruleset,
)

OPTIONS = {
    "cards": Option(7, "The first hand's size, or as near as the pack allows", range(1, 18)),
    "hands": Option(
        0, "How many hands, down to one card and up again; 0 to stop at one", range(41)
    ),
    "hook": Option(True, "The dealer may not make the bids add up"),
    "tricks_always_score": Option(True, "Tricks score even when the bid fails"),
}


@ruleset("oh-hell", title="Oh Hell", seats=range(3, 8), usual_seats=4, options=OPTIONS)
def oh_hell(table: Table) -> Asking:
    stock = table.pile("stock", pack())
    turned = table.pile("trumps", seen_by=EVERYONE)
    hands = table.piles("hand")
    trick = table.pile("trick", seen_by=EVERYONE)
    taken = table.piles("tricks", seen_by=EVERYONE, look="stack")
    for number, size in enumerate(hand_sizes(table)):
        seats = table.clockwise(number)
        table.shuffle(stock)
        table.deal(stock, hands, size)
        table.deal(stock, turned)
        table.note("Trumps", turned.top.suit)
        bids = yield from bid(table, seats, size)
        yield from play_hand(table, seats[0], hands, trick, taken, turned.top.suit)
        score_hand(table, bids, [len(pile) // len(seats) for pile in taken])
        table.gather([turned, *taken], stock)


def hand_sizes(table: Table) -> list[int]:
    most = min(table.options.cards, 51 // len(table.seats))
    down_and_up = [*range(most, 0, -1), *range(2, most)]
    return [down_and_up[n % len(down_and_up)] for n in range(table.options.hands or most)]


def bid(table: Table, seats: list[int], size: int) -> Asking:
    bids: dict[int, int] = {}
    for seat in seats:
        is_hooked = seat == seats[-1] and table.options.hook
        allowed = [n for n in range(size + 1) if not (is_hooked and sum(bids.values()) + n == size)]
        bids[seat] = yield Ask(seat, "bid", allowed, "How many tricks will you take?")
        table.note("Bid", bids[seat], seat=seat)
    return bids


def play_hand(
    table: Table, leader: int, hands: list[Pile], trick: Pile, taken: list[Pile], trumps: str
) -> Asking:
    while hands[leader]:
        seats = table.clockwise(leader)
        for seat in seats:
            following = [card for card in hands[seat] if trick and card.suit == trick[0].suit]
            card = yield Ask(seat, "play", following or hands[seat], "Play a card")
            table.move(card, hands[seat], trick)
        leader = seats[trick.index(best_of(trick, trumps))]
        table.say("takes the trick", seat=leader)
        table.gather(trick, taken[leader])
        table.note("Won", len(taken[leader]) // len(seats), seat=leader)


def score_hand(table: Table, bids: dict[int, int], won: list[int]) -> None:
    points = {}
    for seat, tricks in enumerate(won):
        if tricks == bids[seat]:
            points[seat] = tricks + 10
        elif table.options.tricks_always_score:
            points[seat] = tricks
    table.score(points)
    for seat in table.seats:
        table.note("Bid", None, seat=seat)
        table.note("Won", None, seat=seat)


def best_of(trick: Sequence[PlayingCard], trumps: str) -> PlayingCard:
    led = trick[0].suit
    return max(trick, key=lambda card: (card.suit == trumps, card.suit == led, card.rank))


@oh_hell.strategy
def steady(view: View) -> object:
    """Bid what the high cards promise. Win tricks until the bid is made, and then lose them."""
    trumps, trick, seats = view.notes["Trumps"], view.piles["trick"], len(view.scores)

    def strength(card: PlayingCard) -> int:
        return card.rank + 13 * (card.suit == trumps)

    if view.kind == "bid":
        # Each rival may beat a card, and a trump is beaten far less often than any other.
        chances = [
            (0.72 + card.rank / 50 if card.suit == trumps else card.rank / 15.5) ** (seats - 1)
            for card in view.hand
        ]
        return min(view.choices, key=lambda number: abs(int(number) - sum(chances)))
    winning = [card for card in view.choices if best_of([*trick, card], trumps) == card]
    losing = [card for card in view.choices if card not in winning]
    is_last = len(trick) == seats - 1
    if view.notes.get(f"Won:{view.seat}", "0") == view.notes[f"Bid:{view.seat}"]:
        return max(losing, key=strength) if losing else min(winning, key=strength)
    if winning:
        return (min if is_last else max)(winning, key=strength)
    return min(losing, key=strength)
