"""The `table` push: what is true of a table now, but is not its history."""

import time
from functools import lru_cache
from typing import NamedTuple

from highcard.game.state import Game
from highcard.live.sending.frames import frame
from highcard.live.tables.attendance import Attendance
from highcard.live.tables.timekeeper import Timekeeper
from highcard.protocol.messages import TablePush
from highcard.store.reservations import Reservation
from highcard.system.clock import timestamp


class RematchOffer(NamedTuple):
    # It grows when a rematch is offered and when it expires, so that the latest news wins.
    version: int = 0
    game: str | None = None


class Status:
    __slots__ = ("_attendance", "_clock", "_reserved", "_tournament", "rematch")

    def __init__(
        self, attendance: Attendance, clock: Timekeeper, reservation: Reservation | None
    ) -> None:
        self.rematch = RematchOffer()
        self._attendance = attendance
        self._clock = clock
        self._reserved = reservation is not None
        self._tournament = tournament_of(reservation)

    def frame(self, game: Game) -> bytes:
        clock, attendance = self._clock, self._attendance
        connected, watching = attendance.count()
        if len(connected) < game.created.seats:
            connected = sorted(connected + game.bot_seats())
        push = TablePush(
            game.id,
            connected,
            watching,
            game.turn,
            None,
            None,
            self.rematch.game,
            clock.absent(game),
        )
        push.tournament = self._tournament
        if deadline := clock.deadline(game):
            push.seconds_left = left = _seconds_until(deadline)
            second, microsecond = divmod(int((time.time() + left) * 1e6), 1_000_000)
            push.deadline = f"{_up_to_the_second(second)}{microsecond:06}Z"
        elif game.status == "waiting":
            push.reserved = self._reserved
            # A tournament's own wait is the one that counts.
            if not self._tournament:
                push.expires_in = _seconds_until(clock.next_duty(game).due)
        return frame(push)


def ended_status(game: Game, rematch: RematchOffer, reservation: Reservation | None) -> bytes:
    """Frame the push for an ended game that has no table."""
    push = TablePush(game.id, game.bot_seats(), 0, game.turn, None, None, rematch.game)
    push.tournament = tournament_of(reservation)
    return frame(push)


def tournament_of(reservation: Reservation | None) -> str | None:
    return reservation.scope if reservation and reservation.tournament else None


def _seconds_until(moment: float) -> float:
    left = moment - time.monotonic()
    return int(left * 1000 + 0.5) / 1000 if left > 0 else 0.0


@lru_cache(maxsize=64)
def _up_to_the_second(second: int) -> str:
    """A deadline goes out at every turn, and spelling a date is much of that push's cost."""
    return timestamp(second).removesuffix("000000Z")
