"""The events of every game, and the parts of those that each format completes."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from highcard.cards.shuffles import ShuffleName
from highcard.game.commands import (
    Abort,
    Command,
    Join,
    Leave,
    Move,
    MovedBy,
    OptionValue,
    Resign,
    Settings,
)
from highcard.game.receipts import MoveNote
from highcard.streams.stream import Event, FirstEvent, LastEvent

# The classic game's `deal` and `deck` are logs with no players.
GameKind = Literal["game", "deal", "deck"]


class Versions(Struct, frozen=True, gc=False):
    """What every first event states, however a later format spells all the rest."""

    format: int
    rules: int


class GameCreated(FirstEvent, frozen=True, kw_only=True):
    """Each format stores some of these properties as fields."""

    game: str
    format: int
    rules: int
    seats: int
    bots: int
    clock_ms: int
    pace_ms: int
    unlisted: bool
    open: bool
    commitment: str
    seed: int | None = None

    @property
    def id(self) -> str:
        return self.game

    @property
    def ruleset(self) -> str:
        raise NotImplementedError

    @property
    def options(self) -> Mapping[str, OptionValue]:
        raise NotImplementedError

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def lowest_wins(self) -> bool:
        return False

    @property
    def house_rules(self) -> bool:
        return False

    @property
    def kind(self) -> GameKind:
        return "game"

    @property
    def packs(self) -> int:
        """0 where the ruleset makes its own."""
        return 0

    @property
    def shuffle(self) -> ShuffleName:
        return "fair"

    def settings(self) -> Settings:
        return Settings(
            ruleset=self.ruleset,
            options=dict(self.options),
            seats=self.seats,
            bots=self.bots,
            shuffle=self.shuffle,
            seed=self.seed,
            clock_ms=self.clock_ms,
            pace_ms=self.pace_ms,
            unlisted=self.unlisted,
        )


class Commanded(Event, frozen=True):
    """The first event of a command. An audit decides that command again."""

    def command(self) -> Command:
        raise NotImplementedError


class PlayerJoined(Commanded, tag="player_joined", frozen=True):
    seat: int
    name: str
    bot: str | None = None
    entropy: str | None = None

    def command(self) -> Join:
        return Join(self.name, self.bot, self.entropy, recorded=True)


class PlayerLeft(Commanded, tag="player_left", frozen=True):
    seat: int
    name: str

    def command(self) -> Leave:
        return Leave(self.seat)


class PlayerResigned(Commanded, tag="player_resigned", frozen=True):
    seat: int
    name: str

    def command(self) -> Resign:
        return Resign(self.seat)


class SeatAsked(Event, tag="seat_asked", frozen=True):
    """A prompt, whose number is its `seq`. The classic game needs none, and stores none."""

    seat: int
    kind: str
    text: str | None = None
    choices: tuple[str, ...] | None = None
    count: int | None = None


class Moved(Commanded, frozen=True):
    seat: int
    by: MovedBy

    @property
    def signature(self) -> str | None:
        return None

    def command(self) -> Move:
        raise NotImplementedError

    def note(self, game_id: str) -> MoveNote:
        """Return what its player would have written in their receipts file."""
        raise NotImplementedError


class Shuffled(Event, frozen=True):
    def top_first(self) -> tuple[str, ...]:
        raise NotImplementedError


class GameFinished(LastEvent, tag="game_finished", frozen=True):
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    secret: str


class GameAborted(LastEvent, Commanded, tag="game_aborted", frozen=True):
    reason: str
    secret: str

    def command(self) -> Abort:
        return Abort(self.reason)


Ending = GameFinished | GameAborted
