"""Take as few points as you can. Each heart is 1 point, and the queen of spades is 13.

Everyone is dealt 13 cards, and passes three: to the left, then to the right, then across. Every
fourth hand is played with no pass.

The two of clubs leads. Follow suit if you can. The highest card of the suit that was led takes the
trick, and leads to the next. No points may be thrown on the first trick, and hearts may not be led
until they are broken, by a heart or the queen of spades being played.

Whoever takes all 26 points shoots the moon: they score nothing, and everyone else scores 26.

The game ends when someone reaches the target, and the lowest score wins.
"""

from collections.abc import Sequence
from itertools import count

from highcard.rules import (
    EVERYONE,
    SUITS,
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

PASSES = [("left", 1), ("right", 3), ("across", 2), ("no pass", 0)]
OPTIONS = {
    "target": Option(100, "The game ends when someone has this many points", range(1, 301)),
    "hands": Option(0, "It also ends after this many hands; 0 for no limit", range(51)),
    "passing": Option(True, "Three cards are passed before a hand"),
    "safe_first_trick": Option(True, "No points may be thrown on the first trick"),
    "break_hearts": Option(True, "Hearts may not be led until they are broken"),
    "queen_breaks_hearts": Option(True, "The queen of spades breaks hearts too"),
    "jack_of_diamonds": Option(False, "The jack of diamonds takes 10 points off"),
}


@ruleset("hearts", title="Hearts", seats=4, options=OPTIONS, lowest_wins=True)
def hearts(table: Table) -> Asking:
    stock = table.pile("stock", pack())
    hands = table.piles("hand")
    trick = table.pile("trick", seen_by=EVERYONE)
    taken = table.piles("tricks", seen_by=EVERYONE, look="stack")
    for number in count(1):
        table.shuffle(stock)
        table.deal(stock, hands, 13)
        if table.options.passing:
            yield from pass_cards(table, hands, *PASSES[(number - 1) % 4])
        yield from play_hand(table, hands, trick, taken)
        score_hand(table, taken)
        if max(table.scores) >= table.options.target or number == table.options.hands:
            return
        table.gather(taken, stock)


def pass_cards(table: Table, hands: list[Pile], way: str, steps: int) -> Asking:
    table.note("Pass", way)
    if steps:
        text = f"Pass three cards {way}"
        passed = yield [Ask(seat, "pass", hands[seat], text, count=3) for seat in table.seats]
        for seat, cards in enumerate(passed):
            table.move(cards, hands[seat], hands[(seat + steps) % 4])


def play_hand(table: Table, hands: list[Pile], trick: Pile, taken: list[Pile]) -> Asking:
    leader = next(seat for seat in table.seats if "2C" in hands[seat])
    broken = not table.options.break_hearts
    while hands[leader]:
        seats = table.clockwise(leader)
        for seat in seats:
            card = yield Ask(seat, "play", legal(table, hands[seat], trick, broken), "Play a card")
            table.move(card, hands[seat], trick)
            broken |= card.suit == "Hearts" or (card == "QS" and table.options.queen_breaks_hearts)
        leader, points = seats[trick.index(best_of(trick))], points_in(trick)
        cost = f" and {points} {'point' if points == 1 else 'points'}" if points else ""
        table.say(f"takes the trick{cost}", seat=leader)
        table.gather(trick, taken[leader])
        table.note("Taken", points_in(taken[leader]) or None, seat=leader)


def legal(table: Table, hand: Pile, trick: Pile, broken: bool) -> Sequence[PlayingCard]:
    if "2C" in hand:
        return [card for card in hand if card == "2C"]
    if not trick:
        return [card for card in hand if broken or card.suit != "Hearts"] or hand
    led = trick[0].suit
    if following := [card for card in hand if card.suit == led]:
        return following
    if len(hand) == 13 and table.options.safe_first_trick:
        return [card for card in hand if not points_in([card])] or hand
    return hand


def score_hand(table: Table, taken: list[Pile]) -> None:
    points = [points_in(pile) for pile in taken]
    if 26 in points:
        table.say("shoots the moon!", seat=points.index(26))
        points = [26 - own for own in points]
    for seat in table.seats:
        table.note("Taken", None, seat=seat)
        if table.options.jack_of_diamonds and "JD" in taken[seat]:
            points[seat] -= 10
    table.score(points)


def best_of(trick: Sequence[PlayingCard]) -> PlayingCard:
    led = trick[0].suit
    return max([card for card in trick if card.suit == led], key=lambda card: card.rank)


def points_in(cards: Sequence[PlayingCard]) -> int:
    return [card.suit for card in cards].count("Hearts") + 13 * ("QS" in cards)


PACK = pack()
# The numbers below were tuned by playing against random players. Most are in points.
COST_OF_THE_LEAD = 0.5
COST_OF_A_SUIT = 0.24
COST_OF_A_HIGH_CARD = 1.9
COST_OF_A_HIGH_HEART = 4.2
COST_OF_THE_QUEEN = 6.2
COST_OF_A_SPADE_ABOVE_HER = 3.0
# What is left of such a cost for each lower card of the suit that can be played first.
SHIELDED, SHIELDED_SPADE = 0.55, 0.37


@hearts.strategy
def steady(view: View) -> object:
    """Choose what costs least: the points that it risks now, and the danger left in the hand."""
    hand = list(view.hand)
    seen = {card for cards in view.piles.values() for card in cards}
    unseen = {suit: list[int]() for suit in SUITS}
    for card in PACK:
        if card not in seen:
            unseen[card.suit].append(card.rank)

    def danger_without(card: PlayingCard) -> float:
        return danger([other for other in hand if other != card], unseen)

    if view.kind == "play":
        return min(view.choices, key=lambda card: risk(card, view, unseen) + danger_without(card))
    for _ in range(3):
        hand.remove(min(hand, key=danger_without))
    return [card for card in view.hand if card not in hand]


def risk(card: PlayingCard, view: View, unseen: dict[str, list[int]]) -> float:
    """Estimate the points that come with this trick."""
    trick = [*view.piles["trick"], card]
    if best_of(trick) != card:
        return 0
    others, still_to_play = unseen[card.suit], 4 - len(trick)
    cards_out = sum(map(len, unseen.values())) or 1
    # The chances that a later seat cannot follow suit, and that it does not beat this card.
    void = (1 - len(others) / cards_out) ** (1.4 * len(view.hand))
    lower = sum(rank < card.rank for rank in others) / len(others) if others else 1
    loses = void + (1 - void) * lower
    queen = 13 * (12 in unseen["Spades"])
    thrown = 2 * (len(unseen["Hearts"]) + queen) / cards_out
    followed = float(card.suit == "Hearts")
    if card.suit == "Spades" and card.rank > 12 and queen:
        followed = queen / len(others)
    from_each = (void * thrown + 1.35 * (1 - void) * followed) / max(loses, 0.01) ** 0.7
    points = points_in(trick) + still_to_play * from_each + COST_OF_THE_LEAD
    return float(loses**still_to_play * points)


def danger(hand: list[PlayingCard], unseen: dict[str, list[int]]) -> float:
    """Estimate the points that a hand will be made to take. Low cards shield the high ones."""
    total = 0.0
    queen_is_out = 12 in unseen["Spades"]
    stake = 0.28 + (len(unseen["Hearts"]) + 10 * queen_is_out) / 26
    for suit, others in unseen.items():
        ranks = [card.rank for card in hand if card.suit == suit]
        if not (ranks and others):
            continue
        total += stake * COST_OF_A_SUIT
        cost = COST_OF_A_HIGH_HEART if suit == "Hearts" else COST_OF_A_HIGH_CARD
        for shields, rank in enumerate(ranks):
            high = sum(other < rank for other in others) / len(others)
            total += stake * cost * high**1.5 * SHIELDED**shields
            if suit == "Spades" and rank == 12:
                total += COST_OF_THE_QUEEN * SHIELDED_SPADE**shields
            elif suit == "Spades" and rank > 12 and queen_is_out:
                total += COST_OF_A_SPADE_ABOVE_HER * SHIELDED_SPADE**shields
    return total
