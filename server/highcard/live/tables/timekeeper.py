"""When a table's bots and clock are due to act. Times are on the monotonic clock."""

import math
import time
from collections.abc import Sequence

from msgspec import Struct

from highcard.game.state import Game
from highcard.live.limits import Limits
from highcard.protocol.messages import TIMEOUTS_UNTIL_ABSENT
from highcard.system.clock import epoch_seconds_of
from highcard.tournaments.limits import MAX_WAIT_SECONDS


class Duty(Struct, frozen=True, gc=False):
    due: float
    # The seat to play for, or None to abort the game.
    seat: int | None


def from_epoch(epoch_seconds: float) -> float:
    return time.monotonic() - max(0, time.time() - epoch_seconds)


def _remote_seats(game: Game) -> tuple[int, ...]:
    bots = game.bot_seats()
    return tuple(seat for seat in range(game.created.seats) if seat not in bots)


class Timekeeper:
    def __init__(self, game: Game, limits: Limits, *, for_tournament: bool) -> None:
        self._limits = limits
        self._remote = _remote_seats(game)
        self._for_tournament = for_tournament
        self._created = from_epoch(epoch_seconds_of(game.created.at))
        self._moved = from_epoch(epoch_seconds_of(game.at))
        self._turn = game.turn
        self._began = from_epoch(epoch_seconds_of(game.turn_began_at or game.created.at))
        # The turn in which even an absent seat is waited for.
        self._patient = 0
        # By seat: the game's seq when its player last showed that they are here.
        self._returned: dict[int, int] = {}

    def player_returned(self, seat: int, seq: int) -> None:
        self._returned[seat] = max(seq, self._returned.get(seat, 0))

    def advanced(self, game: Game) -> bool:
        """Note new events, and return whether they began a turn."""
        self._moved = time.monotonic()
        if game.turn == self._turn:
            return False
        if not self._turn:
            self._remote = _remote_seats(game)
        self._turn, self._began = game.turn, self._moved
        return True

    def restart(self, at: float) -> None:
        """Give the turn a full clock from this moment, unless it began later."""
        if at <= self._began:
            return
        self._began, self._patient = at, self._turn
        # Players who were kept out get as long to come back as a new table gets to fill.
        limits = self._limits
        self._moved = max(self._moved, at + min(0, limits.unstarted_seconds - limits.idle_seconds))

    def deadline(self, game: Game) -> float | None:
        if game.status == "playing" and game.created.clock_ms and self._awaited(game):
            return self._began + game.created.clock_ms / 1000
        return None

    def next_duty(self, game: Game) -> Duty:
        """Say what is due next. The game may be ahead of what is stored."""
        if game.status == "waiting":
            return Duty(self._expiry(), None)
        if game.ending:
            return Duty(math.inf, None)
        created, to_move = game.created, game.to_move()
        # A turn's time runs from when the players are told of it.
        began = self._began if game.turn == self._turn else math.inf
        awaited = self._awaited(game)
        if not awaited:
            return Duty(began + created.pace_ms / 1000, to_move[0])
        for seat in to_move:
            if seat not in self._remote:
                return Duty(0, seat)
        for seat in to_move:
            if seat in awaited:
                idle = self._moved + self._limits.idle_seconds
                out_of_time = began + created.clock_ms / 1000 if created.clock_ms else math.inf
                return Duty(out_of_time, seat) if out_of_time <= idle else Duty(idle, None)
        # Absent seats go last, which gives their players the whole turn to return.
        return Duty(0, to_move[0])

    def is_unattended(self, game: Game) -> bool:
        """Whether the game runs on with no remote player to wait for."""
        return game.status == "playing" and not self._awaited(game)

    def absent(self, game: Game) -> list[int]:
        if game.status != "playing" or not any(game.timeouts):
            return []
        return [s for s in self._remote if s not in game.resigned and self._is_absent(game, s)]

    def _expiry(self) -> float:
        if self._for_tournament:
            # It aborts its own tables, after a wait that an outage starts again. This comes later.
            return self._began + MAX_WAIT_SECONDS + self._limits.idle_seconds
        return self._created + self._limits.unstarted_seconds

    def _awaited(self, game: Game) -> Sequence[int]:
        if not (game.resigned or any(game.timeouts)):
            return self._remote
        return [s for s in self._remote if s not in game.resigned and not self._is_absent(game, s)]

    def _is_absent(self, game: Game, seat: int) -> bool:
        timeouts = game.timeouts[seat]
        return (
            len(timeouts) >= TIMEOUTS_UNTIL_ABSENT
            and timeouts[-TIMEOUTS_UNTIL_ABSENT] > self._returned.get(seat, 0)
            and game.turn != self._patient
        )
