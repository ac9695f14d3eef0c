"""Turning a game's commands into events, or refusing them. Deciding changes nothing in the game.

Joining, leaving, resigning and aborting are the same in every game. A ruleset brings the rest.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from typing import Generic, TypeVar

from highcard.errors import HighcardError, Refusal
from highcard.game import commands as c
from highcard.game import events as e
from highcard.game.dealer import Dealer
from highcard.game.limits import MAX_ENTROPY_LENGTH, MAX_REASON_LENGTH, MAX_STRATEGY_LENGTH
from highcard.game.names import checked_name, recorded_name
from highcard.game.state import Game
from highcard.game.strategies import AnyStrategy, choose
from highcard.streams.stream import Event
from highcard.text.wording import is_inert, one_line

GameT = TypeVar("GameT", bound=Game)


class RulesFailed(HighcardError):
    """A ruleset cannot carry a game on, which is then to be aborted."""

    def __init__(self, message: str, seq: int | None = None, made: Sequence[Event] = ()) -> None:
        super().__init__(message)
        # The event that the rules were about to make, and those of this move before it.
        self.seq, self.made = seq, list(made)

    @property
    def reason(self) -> str:
        return one_line(str(self))[:MAX_REASON_LENGTH]


class Referee(ABC, Generic[GameT]):
    """Each game has its own."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer

    def decide(self, game: GameT, command: c.Command, at: str) -> list[Event]:
        """Return the events that a command causes, numbered on from the game's last."""
        if isinstance(command, c.Move):
            return self._move(game, command, at)
        if isinstance(command, c.Join):
            return self._join(game, command, at)
        if isinstance(command, c.Leave):
            return [_leave(game, command, at)]
        if isinstance(command, c.Resign):
            return self._resign(game, command, at)
        if isinstance(command, c.Abort):
            return [self._abort(game, command, at)]
        return self._other(game, command, at)

    def choose(
        self, game: GameT, seat: int, name: str, strategy: AnyStrategy, luck: float
    ) -> c.Choice:
        return choose(name, strategy, game.seat_view(seat, luck), game.id)

    def take_up(self, game: GameT) -> c.Command | None:
        """Return what must be decided before a game that was read back can go on."""
        return None

    @abstractmethod
    def _start(self, game: GameT, entrants: Sequence[e.PlayerJoined], at: str) -> list[Event]:
        """Return what follows the last join, which the game has not seen yet."""

    @abstractmethod
    def _move(self, game: GameT, move: c.Move, at: str) -> list[Event]: ...

    @abstractmethod
    def _finished(self, game: GameT, seq: int, at: str, resigned: Set[int]) -> e.GameFinished:
        """End the game with the scores as they stand."""

    @abstractmethod
    def _other(self, game: GameT, command: c.Command, at: str) -> list[Event]:
        """Decide a command of the format's own."""

    def _join(self, game: GameT, command: c.Join, at: str) -> list[Event]:
        name = recorded_name(command.name) if command.recorded else checked_name(command.name)
        bot, entropy = command.bot, command.entropy
        if bot is not None and not (0 < len(bot) <= MAX_STRATEGY_LENGTH and is_inert(bot)):
            raise Refusal(
                "bad_request", f"a strategy's name has 1 to {MAX_STRATEGY_LENGTH} plain characters"
            )
        if entropy is not None and (bot or not 0 < len(entropy) <= MAX_ENTROPY_LENGTH):
            rule = f"entropy is 1 to {MAX_ENTROPY_LENGTH} characters, from a remote seat"
            raise Refusal("bad_request", rule)
        seat = free_seat(game, bot=bool(bot))
        joined = e.PlayerJoined(game.seq + 1, at, seat, name, bot, entropy)
        if game.entrants.count(None) > 1:
            return [joined]
        return [joined, *self._start(game, [one or joined for one in game.entrants], at)]

    def _resign(self, game: GameT, command: c.Resign, at: str) -> list[Event]:
        name = _remote_entrant(game, command.seat).name
        if command.seat in game.resigned:
            raise Refusal("already_resigned", "this seat has resigned")
        if game.ending:
            raise Refusal("game_over", "the game has ended")
        if game.status == "waiting":
            raise Refusal("not_started", "the game has not started; leave instead")
        events: list[Event] = [e.PlayerResigned(game.seq + 1, at, command.seat, name)]
        resigned = game.resigned | {command.seat}
        if len(resigned) == game.created.seats - 1:
            events.append(self._finished(game, game.seq + 2, at, resigned))
        return events

    def _abort(self, game: GameT, command: c.Abort, at: str) -> Event:
        if game.ending:
            raise Refusal("game_over", "the game has ended")
        if not (0 < len(command.reason) <= MAX_REASON_LENGTH and is_inert(command.reason)):
            raise Refusal("bad_request", "the reason for an abort is one short line of text")
        return e.GameAborted(game.seq + 1, at, command.reason, self.dealer.secret)


def free_seat(game: Game, *, bot: bool = False) -> int:
    """Return the seat that the next to join would take."""
    if game.status == "aborted":
        raise Refusal("game_over", "the game was aborted")
    free = [seat for seat, entrant in enumerate(game.entrants) if entrant is None]
    for seat in free if game.created.kind == "game" else ():
        if game.is_kept_for_a_bot(seat) == bot:
            return seat
    if bot and free and game.CAN_BE_FILLED:
        return free[0]
    raise Refusal("table_full", "every seat is taken")


def check_mover(game: Game, entrant: e.PlayerJoined, by: c.MovedBy) -> None:
    if (by == "bot") != (entrant.bot is not None):
        raise Refusal("not_seated", f"a move by {by!r} cannot come from seat {entrant.seat}")
    if by == "player" and entrant.seat in game.resigned:
        raise Refusal("already_resigned", "this seat has resigned")


def _leave(game: Game, command: c.Leave, at: str) -> Event:
    if game.ending:
        raise Refusal("game_over", "the game has ended")
    if game.status != "waiting":
        raise Refusal("already_started", "the game has started; resign instead")
    return e.PlayerLeft(game.seq + 1, at, command.seat, _remote_entrant(game, command.seat).name)


def _remote_entrant(game: Game, seat: int) -> e.PlayerJoined:
    entrant = game.entrants[seat] if 0 <= seat < len(game.entrants) else None
    if entrant is None or entrant.bot:
        raise Refusal("not_seated", f"no remote player holds seat {seat}")
    return entrant
