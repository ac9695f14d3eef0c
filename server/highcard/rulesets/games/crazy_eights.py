"""Be the first to get rid of your cards.

Two players are dealt seven cards each, and more are dealt five. Six or seven use two packs. One
card is turned up to start the discards.

In your turn, play a card of the same suit or the same face as the top one. An eight is wild: play
it on anything, and name the suit that must follow.

You may draw instead, even if you could play. Once you have drawn as many as a turn allows, or the
stock is empty, you may pass.

A hand ends when someone is out of cards, or when everyone passes and the first passes again. Cards
that are left count against you: 50 for an eight, 10 for a picture, 1 for an ace, and any other its
number. The lowest score wins.
"""

from collections import Counter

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

OPTIONS = {
    "hands": Option(3, "How many hands are played", range(1, 8)),
    "draws": Option(3, "The most cards that may be drawn in a turn", range(1, 53)),
    "reshuffle": Option(True, "Once a hand, the discards become a new stock when it runs out"),
    "twos": Option(False, "A two makes the next player draw two cards and miss a turn"),
    "queens": Option(False, "A queen makes the next player miss a turn"),
    "aces": Option(False, "An ace reverses the order of play"),
}


@ruleset(
    "crazy-eights",
    title="Crazy Eights",
    seats=range(2, 8),
    usual_seats=4,
    options=OPTIONS,
    lowest_wins=True,
)
def crazy_eights(table: Table) -> Asking:
    stock = table.pile("stock", pack(copies=2 if len(table.seats) > 5 else 1))
    discards = table.pile("discards", seen_by=EVERYONE, look="stack")
    hands = table.piles("hand")
    for number in range(table.options.hands):
        table.note("Order", None)
        table.gather([discards, *hands], stock)
        table.shuffle(stock)
        table.deal(stock, hands, 7 if len(table.seats) == 2 else 5)
        while not discards or discards.top.face == "8":
            table.deal(stock, discards)
        yield from play_hand(table, number % len(hands), stock, discards, hands)
        for hand in hands:
            table.show(hand, hand)
        table.score([sum(map(penalty, hand)) for hand in hands])


def play_hand(table: Table, seat: int, stock: Pile, discards: Pile, hands: list[Pile]) -> Asking:
    options, players = table.options, len(hands)
    suit, step, passes, may_reshuffle = discards.top.suit, 1, 0, options.reshuffle
    while passes <= players:
        table.note("Suit", suit)
        if may_reshuffle and not stock and len(discards) > 1:
            may_reshuffle = False
            table.move(discards[:-1], discards, stock)
            table.shuffle(stock)
        card, drew = yield from take_turn(table, seat, hands[seat], stock, discards.top, suit)
        passes = 0 if card or stock else 1 if drew else passes + 1
        if card:
            table.move(card, hands[seat], discards)
            if not hands[seat]:
                table.say("is out of cards", seat=seat)
                return
            suit = card.suit
            if card.face == "8":
                suit = yield Ask(seat, "suit", SUITS, "Name a suit")
            if card.face == "A" and options.aces:
                step = -step
                table.note("Order", "reversed" if step < 0 else None)
            if (card.face == "2" and options.twos) or (card.face == "Q" and options.queens):
                seat = (seat + step) % players
                table.deal(stock, hands[seat], min(len(stock), 2 * (card.face == "2")))
                table.say("misses a turn", seat=seat)
        seat = (seat + step) % players
    table.say("Nobody can go on")


def take_turn(
    table: Table, seat: int, hand: Pile, stock: Pile, top: PlayingCard, suit: str
) -> Asking:
    """Return the card to be played, or None for a pass, and whether any was drawn."""
    drawn = 0
    while True:
        playable = [card for card in hand if card.suit == suit or card.face in (top.face, "8")]
        instead = "draw" if stock and drawn < table.options.draws else "pass"
        choice = yield Ask(seat, "play", [*playable, instead], f"Play a card, or {instead}")
        if choice == "pass":
            table.say("passes", seat=seat)
            return None, drawn > 0
        if choice != "draw":
            return choice, drawn > 0
        table.deal(stock, hand)
        drawn += 1


def penalty(card: PlayingCard) -> int:
    return {"8": 50, "A": 1}.get(card.face, min(card.rank, 10))


@crazy_eights.strategy
def steady(view: View) -> object:
    """Stay in the longest suit, shed the dear cards, and keep an eight until it is needed."""
    lengths = Counter(card.suit for card in view.hand if card.face != "8")
    if view.kind == "suit":
        return max(SUITS, key=lambda suit: lengths[suit])
    *cards, instead = view.choices
    rivals = [view.sizes[f"hand:{seat}"] for seat in range(len(view.scores)) if seat != view.seat]
    # An eight is 50 points to be caught with.
    eight = 100 if min(rivals) == 1 else -100

    def worth(card: PlayingCard) -> int:
        return eight if card.face == "8" else 4 * lengths[card.suit] + penalty(card)

    return max(cards, key=worth, default=instead)
