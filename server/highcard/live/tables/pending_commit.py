"""What one table is about to store: decided on a copy, so that a failed commit changes nothing."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Final

from highcard.errors import HighcardError, Refusal
from highcard.game.commands import Abort, Command, Move
from highcard.game.referee import RulesFailed
from highcard.game.state import Game
from highcard.game.strategies import StrategyFailed
from highcard.live.monitoring.logs import log_bug
from highcard.live.tables.table import Table, changes_seating
from highcard.store.list_rows import derive
from highcard.store.stored import StoredStream
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.streams.stream import Event

# Spectators see what `random` picks, and must not be able to work out its next pick.
_luck: Final = random.SystemRandom().random


class GameFailed(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__("rules_failed", reason)


def log_failure(failure: HighcardError, game: Game, reason: str) -> GameFailed:
    log_bug("rules_failed", failure.__cause__ or failure, ruleset=game.created.ruleset, why=reason)
    return GameFailed(reason)


class QueuedCommand(ABC):
    """What someone asks of a table. It is decided again if another server gets in first."""

    refusal: Refusal | None = None
    # Whether the table has read the store since the command came.
    saw_latest = False

    @abstractmethod
    def decide(self, pending: "PendingCommit") -> None:
        """Add the command's events and remember its outcome, or raise a Refusal."""

    @abstractmethod
    def answer(self) -> None:
        """Give the outcome, or `refusal`. This is called once, when the store agrees."""


class PendingCommit:
    __slots__ = ("_at", "_written", "commands", "game", "recorder", "secrets", "table")

    def __init__(self, table: Table, commands: list[QueuedCommand], at: str) -> None:
        self.table = table
        self.commands = commands
        self.game = table.log.state.fork()
        self.recorder = Recorder(self.game, table.referee.decide)
        self.secrets: dict[int, str] = {}
        self._at = at

    def run(self, command: Command) -> Sequence[Event]:
        try:
            return self.recorder.run(command, self._at)
        except RulesFailed as failure:
            raise self._abort_after(failure, failure.reason) from None

    def decide_commands(self) -> None:
        if first := self.table.referee.take_up(self.game):
            with suppress(GameFailed):
                self.run(first)
        for command in self.commands:
            command.refusal = None
            try:
                command.decide(self)
            except Refusal as refusal:
                command.refusal = refusal.with_traceback(None)

    def do_duties(self, now: float, stop_at: float) -> None:
        """Play for the bots and the clock, or abort, as far as that is due and there is time."""
        game, clock = self.game, self.table.clock
        while (duty := clock.next_duty(game)).due <= now:
            if duty.seat is not None:
                with suppress(GameFailed):
                    self.run(self._move_for(duty.seat))
                if monotonic() > stop_at:
                    return
            elif self.recorder.entries:
                return
            elif game.status == "waiting":
                self.run(Abort("the table did not fill in time"))
            else:
                self.run(Abort("nobody played for too long"))

    def change(self, signer: Signer) -> StoredStream:
        log = self._written = self.recorder.written(signer)
        is_relisted = self.game.ending or changes_seating(self.table.log.state, self.game)
        return StoredStream(log.raw(), derive(log) if is_relisted else None, self.secrets)

    def apply(self) -> None:
        self.table.apply(self._written, self.secrets)

    def _abort_after(self, failure: HighcardError, reason: str) -> "GameFailed":
        """A ruleset's mistake ends its own game, and nothing else."""
        self.recorder.run(Abort(reason), self._at)
        return log_failure(failure, self.game, reason)

    def _move_for(self, seat: int) -> Move:
        game, ruleset = self.game, self.table.ruleset
        entrant = game.entrants[seat]
        bot = entrant.bot if entrant else None
        name = bot if bot and bot in ruleset.strategies else ruleset.clock_strategy
        try:
            choice = self.table.referee.choose(game, seat, name, ruleset.strategies[name], _luck())
        except StrategyFailed as failure:
            raise self._abort_after(failure, f"the bot {name} failed in turn {game.turn}") from None
        return Move(seat, game.prompt_of(seat), choice, "bot" if bot else "clock")
