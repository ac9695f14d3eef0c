"""The `table` push: what is true of a table now, but is not its history."""

import time
from typing import NamedTuple

from highcard.live.sending.frames import frame
from highcard.live.tables.attendance import Attendance
from highcard.live.tables.timekeeper import Timekeeper
from highcard.protocol.messages import TablePush
from highcard.rules.state import Game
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
        is_waiting, deadline = game.status == "waiting", clock.deadline(game)
        left = None if deadline is None else _seconds_until(deadline)
        push = TablePush(
            game.id,
            sorted(attendance.connected()) + _bot_seats(game),
            attendance.watching(),
            game.turn,
            None if left is None else timestamp(time.time() + left),
            left,
            self.rematch.game,
            clock.absent(game),
            _seconds_until(clock.next_duty(game).due) if is_waiting else None,
            is_waiting and self._reserved,
            self._tournament,
        )
        if self._tournament:
            # The tournament's own wait is the one that counts.
            push.expires_in = None
        return frame(push)


def ended_status(game: Game, rematch: RematchOffer, reservation: Reservation | None) -> bytes:
    """Frame the push for an ended game that has no table."""
    push = TablePush(game.id, _bot_seats(game), 0, game.turn, None, None, rematch.game)
    push.tournament = tournament_of(reservation)
    return frame(push)


def tournament_of(reservation: Reservation | None) -> str | None:
    return reservation.scope if reservation and reservation.tournament else None


def _bot_seats(game: Game) -> list[int]:
    created = game.created
    return list(range(created.seats - created.bots, created.seats))


def _seconds_until(moment: float) -> float:
    return round(max(0, moment - time.monotonic()), 3)
