"""What one table is about to store: decided on a copy, so that a failed commit changes nothing."""

import random
from collections.abc import Callable, Sequence
from typing import Any, Final

from highcard.bots.strategies import STRATEGIES, choose
from highcard.errors import Refusal
from highcard.live.table import Table, changes_seating
from highcard.record.log import Log
from highcard.record.recorder import Recorder
from highcard.record.signing import Seal, Signer
from highcard.rules.commands import Abort, Command, Play
from highcard.rules.events import Event
from highcard.rules.turns import HOUSE_RULE
from highcard.store.derived import derive
from highcard.store.stored import StoredGame

# Spectators see what `random` picks, and must not be able to work out its next pick.
_luck: Final = random.SystemRandom().random


class Order:
    """A client's wish. It is decided again if another server gets in first."""

    __slots__ = ("decide", "outcome", "saw_latest", "settle")

    def __init__(self, decide: Callable[["Draft"], Any], settle: Callable[[Any], None]) -> None:
        self.decide = decide
        # Called once, with what `decide` returned or with a Refusal.
        self.settle = settle
        self.outcome: Any = None
        # Whether the table has read the store since the order came.
        self.saw_latest = False


class Draft:
    __slots__ = ("at", "game", "orders", "recorder", "seal", "secrets", "table")

    def __init__(self, table: Table, orders: list[Order], at: str) -> None:
        self.table = table
        self.orders = orders
        self.at = at
        self.game = table.log.game.fork()
        self.recorder = Recorder(self.game, table.log.entries[-1].hash, table.dealer)
        self.secrets: dict[int, str] = {}
        self.seal: Seal | None = None

    def run(self, command: Command) -> Sequence[Event]:
        return self.recorder.run(command, self.at)

    def decide_orders(self) -> None:
        for order in self.orders:
            try:
                order.outcome = order.decide(self)
            except Refusal as refusal:
                order.outcome = refusal.with_traceback(None)

    def do_duties(self, now: float) -> None:
        """Play for the bots and the clock, or abort, as far as any of that is due."""
        game, clock = self.game, self.table.clock
        while (duty := clock.next_duty(game)).due <= now:
            if duty.seat is not None:
                self.run(self._play_for(duty.seat))
            elif self.recorder.entries:
                return
            elif game.status == "waiting":
                self.run(Abort("the table did not fill in time"))
            else:
                self.run(Abort("nobody played for too long"))

    def change(self, signer: Signer) -> StoredGame:
        game, entries = self.game, self.recorder.entries
        if game.ending:
            self.seal = signer.seal(game.id, game.seq, self.recorder.head)
        log = Log(game, entries, self.seal)
        listing = derive(log) if game.ending or changes_seating(entries) else None
        return StoredGame(log.raw(), listing, self.secrets)

    def apply(self) -> None:
        """Make the table what the commit has made the store."""
        log = self.table.log
        seq_before = log.game.seq
        log.game, log.seal = self.game, self.seal
        log.entries += self.recorder.entries
        self.table.secrets.update(self.secrets)
        self.table.advanced(seq_before)

    def _play_for(self, seat: int) -> Play:
        game = self.game
        entrant = game.entrants[seat]
        bot = entrant.bot if entrant else None
        name = bot if bot in STRATEGIES else HOUSE_RULE
        slot = choose(name, STRATEGIES[name], game.seat_view(seat, _luck()), game.id)
        return Play(seat, game.turn, slot, "bot" if bot else "clock")
