"""Each is dealt two cards, and both play one at once. The higher scores a point."""

from highcard.rules import EVERYONE, Ask, ruleset


@ruleset("cut", title="Cut", seats=2)
def cut(table):
    stock = table.pile("stock", ["2C", "10D", "QS", "AH", "JK"])
    hands = table.piles("hand")
    played = table.pile("played", seen_by=EVERYONE)
    table.shuffle(stock)
    table.deal(stock, hands, 2)
    cards = yield [Ask(seat, "play", hands[seat]) for seat in table.seats]
    for seat, card in enumerate(cards):
        table.move(card, hands[seat], played)
    table.score({0 if cards[0].rank > cards[1].rank else 1: 1})
