"""Win the prizes by secret bids.

Each player holds one suit, and the diamonds are shuffled to be the prizes. A prize is turned up,
and everyone bids a card for it at the same time. The highest bid wins the prize's value, from 2
up to 14 for the ace. If the highest bids tie, nobody does.

Each card can be bid once. When the prizes run out, the highest score wins.
"""

from highcard.rules import EVERYONE, FACES, OWNER, Ask, Asking, Option, Table, View, pack, ruleset

OPTIONS = {"prizes": Option(13, "How many prizes there are", range(3, 14))}


@ruleset("goofspiel", title="Goofspiel", seats=range(2, 4), options=OPTIONS)
def goofspiel(table: Table) -> Asking:
    faces = FACES[: table.options.prizes]
    suits = ["Spades", "Hearts", "Clubs"]
    stock = table.pile("stock", pack(faces=faces, suits=["Diamonds"]))
    prize = table.pile("prize", seen_by=EVERYONE)
    bids = table.pile("bids", seen_by=EVERYONE)
    used = table.pile("used", seen_by=EVERYONE, look="stack")
    hands = [
        table.pile("hand", pack(faces=faces, suits=[suits[seat]]), seen_by=OWNER, owner=seat)
        for seat in table.seats
    ]

    table.shuffle(stock)
    while stock:
        table.deal(stock, prize)
        cards = yield [Ask(seat, "bid", hands[seat], "Bid for the prize") for seat in table.seats]
        for seat, card in enumerate(cards):
            table.move(card, hands[seat], bids)

        ranks = [card.rank for card in cards]
        if ranks.count(max(ranks)) == 1:
            winner = ranks.index(max(ranks))
            table.say(f"wins {prize.top}", seat=winner)
            table.score({winner: prize.top.rank})
        else:
            table.say("The bids tie")
        table.gather([bids, prize], used)


@goofspiel.strategy
def steady(view: View) -> object:
    """Bid the card that is nearest to the prize's own value."""
    prize = view.piles["prize"][-1]
    return min(view.choices, key=lambda card: abs(card.rank - prize.rank))
