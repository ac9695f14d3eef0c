"""What a table sends to its followers. A push is encoded once for all who may see the same."""

from collections.abc import Iterable
from time import monotonic
from typing import Final

from highcard.live.sending.frames import events_frame
from highcard.live.tables.attendance import Attendance, Follower
from highcard.live.tables.status import Status
from highcard.live.tables.timer import Timer
from highcard.record.log import Log
from highcard.record.signing import Receipt, Signer
from highcard.rules.turn_boundaries import TURN_OPENERS

HISTORY_PAGE: Final = 200
# Under the 50 ms that spectators are promised, to leave room for a late timer.
_SHARING_SECONDS: Final = 0.04


class Pushes:
    def __init__(
        self, log: Log, attendance: Attendance, status: Status, signer: Signer, secret: str
    ) -> None:
        self._log = log
        self._attendance = attendance
        self._status = status
        self._signer = signer
        self._secret = secret
        self._last_receipt: Receipt | None = None
        self._turn_shown_at = 0.0
        self._spectators_owed_status = False
        self._sharing = Timer()
        self._announcing = Timer()

    def rewind(self, follower: Follower, after: int) -> None:
        """Hold a follower's pushes back until it has had the history after this event."""
        follower.caught_up, follower.seq = False, after

    def send_history(self, follower: Follower) -> bool:
        """Send a page of history, and return whether more follows. If not, go live with no gap."""
        game = self._log.game
        if follower.seq < game.seq:
            end = min(follower.seq + HISTORY_PAGE, game.seq)
            seat = follower.holder.seat if follower.holder else None
            # An ended game's seal does what a receipt would.
            signed = end == game.seq and not game.ending
            follower.outbox.hold(self._events(seat, follower.seq, end, signed=signed))
            follower.seq = end
        follower.caught_up = follower.seq >= game.seq
        follower.outbox.send(self._status.frame(game) if follower.caught_up else b"")
        return not follower.caught_up

    def publish(self, *, new_turn: bool, with_status: bool) -> None:
        """Push the events that were just stored."""
        seated = self._attendance.seated
        status = self._status.frame(self._log.game) if with_status and seated else b""
        for seat, follower in seated.items():
            self._push((follower,), seat, status)
        if not self._attendance.spectators:
            return
        self._spectators_owed_status |= with_status
        # A turn goes out at once, unless turns come so fast that they can share a write.
        if new_turn and monotonic() - self._turn_shown_at >= _SHARING_SECONDS:
            self._turn_shown_at = monotonic()
            self.flush(status)
        else:
            self._sharing.fire_by(monotonic() + _SHARING_SECONDS, self.flush)

    def flush(self, status: bytes = b"") -> None:
        """Send spectators the events that were waiting to share a push."""
        self._sharing.cancel()
        if self._spectators_owed_status:
            status = status or self._status.frame(self._log.game)
        self._spectators_owed_status = False
        self._push(self._attendance.spectators, None, status)

    def announce_status(self, within_seconds: float) -> None:
        self._announcing.fire_by(monotonic() + within_seconds, self.announce)

    def announce(self, message: bytes | None = None) -> None:
        """Send everyone a message, by default the `table` push, after the events so far."""
        self.flush()
        message = message or self._status.frame(self._log.game)
        for follower in self._attendance.everyone():
            if follower.caught_up:
                follower.outbox.send(message)

    def stop(self) -> None:
        self._sharing.cancel()
        self._announcing.cancel()

    def _push(self, followers: Iterable[Follower], seat: int | None, status: bytes) -> None:
        head = self._log.game.seq
        frames: dict[int, bytes] = {}
        for follower in followers:
            after = follower.seq
            if follower.caught_up and after < head:
                if after not in frames:
                    frames[after] = self._events(seat, after, head, signed=True) + status
                follower.seq = head
                follower.outbox.send(frames[after])

    def _events(self, seat: int | None, after: int, end: int, *, signed: bool) -> bytes:
        log, receipt = self._log, None
        for entry in log.entries[after:end] if signed else ():
            if isinstance(entry.event, TURN_OPENERS):
                receipt = self._receipt()
                break
        return events_frame(log.game.id, log.lines(seat, after, end - after), receipt)

    def _receipt(self) -> Receipt:
        """Sign the log's last event."""
        game, head = self._log.game, self._log.entries[-1].hash
        if not self._last_receipt or self._last_receipt.seq != game.seq:
            self._last_receipt = self._signer.receipt(game.id, game.seq, head, self._secret)
        return self._last_receipt
