"""The interface through which the server, the store, tournaments and ratings reach any game.

A `Format` reads games, and needs nothing but their events. A `Ruleset` makes them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from highcard.cards.shuffles import MAX_SEED
from highcard.errors import Refusal
from highcard.game import limits
from highcard.game.commands import Settings
from highcard.game.dealer import Dealer
from highcard.game.events import GameCreated
from highcard.game.options import Option
from highcard.game.referee import Referee
from highcard.game.state import Game
from highcard.game.strategies import AnyStrategy
from highcard.streams.recorder import Recorder
from highcard.streams.report import Check, CheckName
from highcard.streams.stream import Decoder, Event


class Transcriber(Protocol):
    """Turns a log into text as its events arrive, with or without their hidden fields."""

    def feed(self, events: Iterable[Event]) -> str:
        """Take the next events, and return the text that they add."""


class Told(NamedTuple):
    event: Event
    turn: int
    # The seat that the event is about, and its holder's name, if it is about one.
    seat: int | None
    name: str | None
    sentence: str


class Format(Struct, frozen=True, kw_only=True):
    decode: Decoder
    # The `type` of each of its events.
    types: tuple[str, ...]
    begin: Callable[[Any], Game]
    transcriber: Callable[[], Transcriber]
    # One sentence for each event, even of a log that fails its audit.
    account: Callable[[Iterable[Event]], Iterator[Told]]
    # By seat: how much of an ended game's score came from the play and not from the deal.
    play_points: Callable[[Any], Sequence[float]]
    # Yields None after each few milliseconds of work, and at last the review's JSON.
    review: Callable[[Any, Sequence[Event]], Iterator[bytes | None]]
    # For an audit: the check that answers for each of its own events, and what it means when one
    # is not as decided; then what to say of the deals, plays and scores when all of them are.
    faults: Mapping[type, tuple[CheckName, str]]
    held: Callable[[Sequence[Event]], list[Check]]


class Ruleset(ABC):
    name: str
    title: str
    version: int
    # The SHA-256 of its file, unless it is built in.
    sha256: str | None = None
    # The rules, for people.
    text: str
    seats: range
    usual_seats: int
    lowest_wins: bool = False
    options: Mapping[str, Option]
    # The server's bots; the one to offer first; and the one that moves when a seat's time is up.
    strategies: Mapping[str, AnyStrategy]
    usual_strategy: str
    clock_strategy: str

    @abstractmethod
    def begin(self, game_id: str, settings: Settings, at: str, dealer: Dealer) -> Game:
        """Return a game of one event, or refuse the settings."""

    def first_event(self, created: GameCreated, dealer: Dealer) -> GameCreated:
        """For an audit: return what a game with this first event's settings starts with."""
        return self.begin(created.game, created.settings(), created.at, dealer).created

    @abstractmethod
    def referee(self, dealer: Dealer) -> Referee[Any]: ...

    def record(self, game_id: str, settings: Settings, at: str, dealer: Dealer) -> Recorder[Game]:
        game = self.begin(game_id, settings, at, dealer)
        return Recorder.starting(game, self.referee(dealer).decide)

    def strategy_named(self, name: str) -> AnyStrategy:
        if name not in self.strategies:
            known = ", ".join(self.strategies)
            raise Refusal("bad_request", f"the strategies are {known}, not {name!r}")
        return self.strategies[name]


def table_fields(game_id: str, settings: Settings, at: str, dealer: Dealer) -> dict[str, Any]:
    """Check the settings that every game has, and return them as fields of its first event."""
    check_range("the number of bots", settings.bots, 0, settings.seats)
    check_range("the clock in milliseconds", settings.clock_ms, 0, limits.MAX_CLOCK_SECONDS * 1000)
    check_range("the pace in milliseconds", settings.pace_ms, 0, limits.MAX_PACE_SECONDS * 1000)
    if settings.seed is not None:
        check_range("the seed", settings.seed, 1, MAX_SEED)
    elif settings.shuffle != "fair":
        raise Refusal("bad_request", f"the {settings.shuffle} shuffle needs a seed")
    return {
        "seq": 1,
        "at": at,
        "game": game_id,
        "seats": settings.seats,
        "bots": settings.bots,
        "clock_ms": settings.clock_ms,
        "pace_ms": settings.pace_ms,
        "unlisted": settings.unlisted,
        "open": settings.seed is not None or settings.bots == settings.seats,
        "commitment": dealer.commitment(game_id),
        "seed": settings.seed,
    }


def check_seats(settings: Settings, seats: range) -> None:
    check_range("seats", settings.seats, seats[0], seats[-1])
    if settings.seed is not None and settings.seats - settings.bots > 1:
        raise Refusal(
            "bad_request", "a seed gives the deck away, so it allows at most one remote seat"
        )


def check_range(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        allowed = least if least == most else f"from {least} to {most}"
        raise Refusal("bad_request", f"{what} must be {allowed}, not {value}")
