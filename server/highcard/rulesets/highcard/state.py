"""The state of a game. Only `evolve` changes it."""

from operator import attrgetter
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from highcard.cards.deck import Deck
from highcard.cards.hand import Hand
from highcard.cards.player import Player
from highcard.rulesets.highcard.events import CardPlayed, Ending, GameCreated, PlayerJoined
from highcard.rulesets.highcard.seat_view import SeatView, Turn

Status = Literal["waiting", "playing", "finished", "aborted"]

_score_of: Final = attrgetter("score")


class Game(Struct):
    """A game after some prefix of its log, as far as the reader of that log may see it."""

    created: GameCreated
    status: Status
    seq: int
    at: str
    deck: Deck
    # By seat; None while the seat is free.
    entrants: tuple[PlayerJoined | None, ...]
    # By seat: this turn's play, once it is made.
    chosen: list[CardPlayed | None]
    # By seat: the seq of each play in the current run of plays by the clock.
    timeouts: list[tuple[int, ...]]
    # A game has players once it starts; `deal` and `deck` have hands instead.
    players: list[Player] = []
    hands: list[Hand] = []
    # The turn being played, or 0 before the start.
    turn: int = 0
    history: tuple[Turn, ...] = ()
    resigned: frozenset[int] = frozenset()
    ending: Ending | None = None

    @property
    def id(self) -> str:
        return self.created.game

    @property
    def turns(self) -> int:
        return self.created.packs * Deck.NUM_CARDS_PER_PACK // self.created.seats

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(_score_of, self.players))

    def is_bot(self, seat: int) -> bool:
        return seat >= self.created.seats - self.created.bots

    def seat_view(self, seat: int, luck: float) -> SeatView:
        return SeatView(
            seat,
            self.turn,
            self.turns,
            self.created.packs,
            tuple(self.players[seat].slots),
            self.scores,
            self.deck.top_card,
            self.history,
            luck,
        )

    def fork(self) -> "Game":
        """Return a copy that can evolve apart from this one."""
        # A restock replaces the hands, and one command fills them, so they can be shared.
        return replace(
            self,
            deck=self.deck.__copy__(),
            chosen=self.chosen.copy(),
            timeouts=self.timeouts.copy(),
            players=[player.__copy__() for player in self.players],
        )
