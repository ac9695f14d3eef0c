"""The classic game as an aggregate of the `eventsourcing` package, with Highcard's events.

Event classes with `apply` are the package's faster style; its decorators inspect each call.
"""

import random
from pathlib import Path
from typing import Any, Final, Self
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

_SUITS: Final = ["Clubs", "Hearts", "Spades", "Diamonds"]
_FACES: Final = {str(n): n for n in range(2, 11)} | {"J": 10, "Q": 10, "K": 10, "A": 15}
_POINTS: Final = {face + suit: points for face, points in _FACES.items() for suit in "DSHC"}
_RANKS: Final = {None: -1} | {card: rank for rank, card in enumerate(_POINTS)}
_SEATS: Final = (0, 1)
_SLOTS: Final = (0, 1, 2)


class Game(Aggregate):
    class Created(Aggregate.Created):
        seats: int
        packs: int

    class PlayerJoined(Aggregate.Event):
        seat: int
        name: str

        def apply(self, game: "Game") -> None:
            game.names[self.seat] = self.name

    class DeckRestocked(Aggregate.Event):
        packs: int
        suits: list[str]

        def apply(self, game: "Game") -> None:
            game.deck = list(_POINTS) * self.packs

    class DeckShuffled(Aggregate.Event):
        cards: list[str]

        def apply(self, game: "Game") -> None:
            game.deck = self.cards[::-1]

    class CardDealt(Aggregate.Event):
        seat: int
        slot: int
        card: str

        def apply(self, game: "Game") -> None:
            game.hands[self.seat][self.slot] = game.deck.pop()

    class CardPlayed(Aggregate.Event):
        seat: int
        turn: int
        slot: int
        card: str
        by: str

        def apply(self, game: "Game") -> None:
            game.hands[self.seat][self.slot] = None
            game.plays.append({"seat": self.seat, "slot": self.slot, "card": self.card})

    class TurnResolved(Aggregate.Event):
        turn: int
        plays: list[dict[str, Any]]
        winner: int | None

        def apply(self, game: "Game") -> None:
            game.plays, game.turn = [], self.turn + 1

    class ScoreChanged(Aggregate.Event):
        seat: int
        points: int
        total: int

        def apply(self, game: "Game") -> None:
            game.scores[self.seat] = self.total

    class Finished(Aggregate.Event):
        scores: list[int]
        winners: list[int]

        def apply(self, game: "Game") -> None:
            game.winners = self.winners

    def __init__(self, seats: int, packs: int) -> None:
        self.names = [""] * seats
        self.deck: list[str] = []
        self.hands: list[list[str | None]] = [[None] * len(_SLOTS) for _ in range(seats)]
        self.plays: list[dict[str, Any]] = []
        self.scores = [0] * seats
        self.turn = 1
        self.winners: list[int] = []

    @classmethod
    def played_out(cls) -> Self:
        game = cls._create(cls.Created, seats=len(_SEATS), packs=1)
        game._start()
        while any(game.hands[0]):
            game._play_turn()
        winners = [seat for seat in _SEATS if game.scores[seat] == max(game.scores)]
        game.trigger_event(cls.Finished, scores=game.scores[:], winners=winners)
        return game

    def _start(self) -> None:
        for seat in _SEATS:
            self.trigger_event(self.PlayerJoined, seat=seat, name="highest")
        self.trigger_event(self.DeckRestocked, packs=1, suits=_SUITS)
        self.trigger_event(self.DeckShuffled, cards=random.sample(self.deck, len(self.deck)))
        for slot in _SLOTS:
            for seat in _SEATS:
                self.trigger_event(self.CardDealt, seat=seat, slot=slot, card=self.deck[-1])

    def _play_turn(self) -> None:
        turn = self.turn
        for seat, hand in enumerate(self.hands):
            card = max(hand, key=_RANKS.__getitem__)
            slot = hand.index(card)
            self.trigger_event(
                self.CardPlayed, seat=seat, turn=turn, slot=slot, card=card, by="bot"
            )
        plays = self.plays
        first, second = (_POINTS[play["card"]] for play in plays)
        winner = None if first == second else int(second > first)
        self.trigger_event(self.TurnResolved, turn=turn, plays=plays, winner=winner)
        if winner is not None:
            total = self.scores[winner] + first + second
            self.trigger_event(self.ScoreChanged, seat=winner, points=first + second, total=total)
        for seat in _SEATS if self.deck else ():
            slot = plays[seat]["slot"]
            self.trigger_event(self.CardDealt, seat=seat, slot=slot, card=self.deck[-1])


class Games(Application[UUID]):
    """On SQLite with the package's defaults: WAL, synchronous=FULL, JSON, no snapshots."""

    def __init__(self, db: Path) -> None:
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(db)})

    def play(self) -> tuple[UUID, int]:
        """Play a game and save it once. Return its id and its number of events."""
        game = Game.played_out()
        self.save(game)
        return game.id, game.version

    def rebuild(self, game_id: UUID) -> int:
        """Return the number of events that were read, or 0 if they make no finished game."""
        game: Game = self.repository.get(game_id)
        return game.version if game.winners else 0
