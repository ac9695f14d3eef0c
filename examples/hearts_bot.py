"""A first bot for Hearts. Copy it, change it, and see whether yours is better:

highcard arena --ruleset hearts examples/hearts_bot.py mine.py steady random
"""

from highcard.rules import PlayingCard, View


def strategy(view: View) -> PlayingCard | list[PlayingCard]:
    """Return one of `view.choices`, or a list of `view.count` of them. All are legal."""
    safest_first: list[PlayingCard] = sorted(view.choices, key=_danger)
    if view.kind == "pass":
        return safest_first[-view.count :]

    trick = view.piles["trick"]
    if not trick:
        return safest_first[0]

    # A card loses the trick if it is of another suit than was led, or below the best so far.
    led = trick[0].suit
    best = max(card.rank for card in trick if card.suit == led)
    losers = [card for card in safest_first if card.suit != led or card.rank < best]
    return losers[-1] if losers else safest_first[0]


def _danger(card: PlayingCard) -> int:
    """High cards take tricks, and the high spades take the queen."""
    return card.rank + 20 * (card == "QS") + 10 * (card in ("KS", "AS"))
