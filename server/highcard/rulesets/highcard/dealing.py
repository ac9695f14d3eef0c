"""The rules of `deal` and `deck`: deal everything out, restock, shuffle, and deal it again."""

from itertools import count

from highcard.cards.deck import Deck
from highcard.errors import Refusal
from highcard.game.dealer import Dealer
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.state import Game


def deal_out(game: Game, at: str, dealer: Dealer) -> list[e.Event]:
    created = game.created
    if created.kind == "game" or game.status != "waiting":
        raise Refusal("bad_request", "only a new `deal` or `deck` can be dealt out")
    seq = count(game.seq + 1)
    events: list[e.Event] = []
    for number, packs in enumerate(filter(None, (created.packs, created.repeat_packs))):
        deck = Deck(packs)
        for shuffle in (False, True):
            events.append(e.DeckRestocked(next(seq), at, packs, Deck.DEALER_SUITS))
            if shuffle:
                cards = dealer.shuffled(created, deck, number)
                events.append(e.DeckShuffled(next(seq), at, cards))
            else:
                cards = tuple(card.code for card in deck)
            for index, card in enumerate(cards):
                slot, seat = divmod(index, created.seats)
                events.append(e.CardDealt(next(seq), at, seat, slot, card))
    events.append(e.GameFinished(next(seq), at, (), (), dealer.secret))
    return events
