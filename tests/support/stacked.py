"""Games on a stacked deck, driven in a player's words."""

from itertools import chain

from highcard import Card
from highcard.game.commands import Join, Move, Resign
from highcard.game.dealer import Dealer
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.rulesets.highcard.strategies import highest
from highcard.streams.log import Log
from tests.support.settings import classic_settings

AT = "2030-01-01T00:00:00.000000Z"
GAME_ID = "a" * 16
SECRET = "5e" * 32


class StackedDealer(Dealer):
    def __init__(self, top):
        super().__init__(SECRET)
        self.top = top

    def shuffled(self, created, deck, number=0, entropy=()):
        rest = list(deck)
        for code in self.top:
            rest.remove(code)
        return (*self.top, *rest)


class Table:
    """A game whose seats are called by their players' names. It also reads as its `Game`."""

    def __init__(self, settings, dealer=None):
        self.dealer = dealer or Dealer(SECRET)
        self.recorder = HIGHCARD.record(GAME_ID, settings, AT, self.dealer)

    def __getattr__(self, name):
        return getattr(self.recorder.state, name)

    def run(self, command):
        return list(self.recorder.run(command, AT))

    def seat(self, name):
        return [entrant and entrant.name for entrant in self.entrants].index(name)

    def hand(self, name):
        return " ".join(card.code if card else "_" for card in self.players[self.seat(name)].slots)

    def play(self, by="player", **cards):
        events = []
        for name, code in cards.items():
            seat = self.seat(name)
            slot = self.players[seat].slots.index(Card.parse(code))
            events += self.run(Move(seat, self.turn, slot, by))
        return events

    def resign(self, name):
        return self.run(Resign(self.seat(name)))

    def play_out(self, *strategies):
        """Play to the end, by default with the highest card in every seat."""
        while not self.ending:
            seat = self.chosen.index(None)
            slot = (strategies[seat] if strategies else highest)(self.seat_view(seat, 0.5))
            self.run(Move(seat, self.turn, slot, "clock" if seat in self.resigned else "player"))
        return self

    @property
    def last_turn(self):
        return self.history[-1]

    def events(self, seen_by=None):
        """The log as a player, or a spectator, may see it now."""
        log = Log(self.recorder.state, self.recorder.entries)
        return log.events(self.seat(seen_by) if seen_by else None)

    @property
    def whole_log(self):
        return [entry.event for entry in self.recorder.entries]


def table(*, then="", packs=1, **hands):
    """Seat players with these hands. `then` tops the deck, and the rest lies unshuffled."""
    dealt = chain(*zip(*(hand.split() for hand in hands.values()), strict=True))
    game = Table(
        classic_settings(seats=len(hands), packs=packs), StackedDealer([*dealt, *then.split()])
    )
    for name in hands:
        game.run(Join(name))
    return game


def shuffled_table(number, seats=2, packs=1):
    """A fairly shuffled game; each number gives another."""
    game = Table(classic_settings(seats=seats, packs=packs), Dealer(f"{number:064x}"))
    for seat in range(seats):
        game.run(Join(f"p{seat}"))
    return game
