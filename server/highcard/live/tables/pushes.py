"""What a table sends to its followers. A push is encoded once for all who may see the same."""

import asyncio
from functools import partial
from time import monotonic
from typing import Final

import msgspec

from highcard.game.state import GameLog
from highcard.live.sending.frames import events_frame, frame
from highcard.live.tables.attendance import Attendance, Follower
from highcard.live.tables.status import Status
from highcard.live.tables.timer import Timer
from highcard.protocol.messages import PromptPush
from highcard.streams.signing import Signer

HISTORY_PAGE: Final = 200
# Under the 50 ms that spectators are promised, to leave room for a late timer.
_SHARING_SECONDS: Final = 0.04
_GIVING_WAY_SECONDS: Final = 0.003
_RETRY_SECONDS: Final = 0.0002


class Pushes:
    def __init__(
        self, log: GameLog, attendance: Attendance, status: Status, signer: Signer, secret: str
    ) -> None:
        self._log = log
        self._attendance = attendance
        self._status = status
        self._signer = signer
        self._secret = secret
        self._id = log.state.id
        self._told_up_to = log.state.seq
        self._signed_seq, self._signed = 0, b""
        self._has_turned = self._status_owed = False
        self._turn_shown_at = 0.0
        self._spectators_owed_status = False
        self._sharing = Timer()
        self._announcing = Timer()

    def rewind(self, follower: Follower, after: int) -> None:
        """Hold a follower's pushes back until it has had the history after this event."""
        follower.caught_up, follower.seq = False, after

    def send_history(self, follower: Follower) -> bool:
        """Send a page of history, and return whether more follows. If not, go live with no gap."""
        game, after, page = self._log.state, follower.seq, b""
        if after < game.seq:
            follower.seq = end = min(after + HISTORY_PAGE, game.seq)
            seat = follower.holder.seat if follower.holder else None
            # An ended game's seal does what a receipt would.
            signed = end == game.seq and not game.ending and after < game.receipt_due
            lines = self._log.lines(seat, after, end - after)
            page = events_frame(game.id, lines, self._receipt() if signed else b"")
        follower.caught_up = follower.seq >= game.seq
        if follower.caught_up:
            prompt = self._prompt(follower.holder.seat, 0) if follower.holder else b""
            page += self._status.frame(game) + prompt
        follower.outbox.send(page)
        return not follower.caught_up

    def note(self, *, new_turn: bool) -> None:
        """Take note of events that the log has gained."""
        game = self._log.state
        if new_turn or game.ending:
            self._has_turned = True
            # The first deadline is announced a moment later, once the last to join is seated.
            self._status_owed = game.created.clock_ms > 0 and game.turn > 1

    def sign(self) -> None:
        """Sign ahead of the pushes: signatures are quicker one after another, with a warm cache."""
        if self._signed_seq < self._log.state.receipt_due and self._attendance.seated:
            self._receipt()

    def tell_players(self) -> None:
        """Give the players the new events, which their outboxes hold until they are flushed."""
        seated, game = self._attendance.seated, self._log.state
        status = self._status.frame(game) if self._status_owed and seated else b""
        after, self._told_up_to = self._told_up_to, game.seq
        # Nearly always all have had the same events, and then they share the work on the rest.
        is_shared = seated and not game.ending
        shared = game.lines_by_seat(self._log.entries[after:], seated) if is_shared else {}
        for seat, follower in seated.items():
            if follower.caught_up and (seq := follower.seq) < game.seq:
                lines = shared[seat] if is_shared and seq == after else self._log.lines(seat, seq)
                follower.outbox.hold(self._framed(lines, seq) + status + self._prompt(seat, seq))
                follower.seq = game.seq

    def tell_spectators(self, all_answered: asyncio.Event) -> None:
        """Send a turn at once, unless turns come so fast that they can share a write."""
        if self._attendance.spectators:
            self._spectators_owed_status |= self._status_owed
            now = monotonic()
            if self._has_turned and now - self._turn_shown_at >= _SHARING_SECONDS:
                self._turn_shown_at = now
                self.flush()
            else:
                due = now + _SHARING_SECONDS
                share = partial(self._share, all_answered, due + _GIVING_WAY_SECONDS)
                self._sharing.fire_by(due, share)
        self._has_turned = self._status_owed = False

    def flush(self) -> None:
        """Send spectators the events that were waiting to share a push."""
        self._sharing.cancel()
        game = self._log.state
        status = self._status.frame(game) if self._spectators_owed_status else b""
        self._spectators_owed_status = False
        head = game.seq
        frames: dict[int, bytes] = {}
        for follower in self._attendance.spectators:
            after = follower.seq
            if follower.caught_up and after < head:
                if after not in frames:
                    frames[after] = self._framed(self._log.lines(None, after), after) + status
                follower.seq = head
                follower.outbox.send(frames[after])

    def announce_status(self, within_seconds: float) -> None:
        self._announcing.fire_by(monotonic() + within_seconds, self.announce)

    def announce(self, message: bytes | None = None) -> None:
        """Send everyone a message, by default the `table` push, after the events so far."""
        self.flush()
        message = message or self._status.frame(self._log.state)
        for follower in self._attendance.everyone():
            if follower.caught_up:
                follower.outbox.send(message)

    def stop(self) -> None:
        self._sharing.cancel()
        self._announcing.cancel()

    def _share(self, all_answered: asyncio.Event, give_up: float) -> None:
        """What has waited so long can wait a moment more, for another table's play to be stored."""
        now = monotonic()
        if all_answered.is_set() or now >= give_up:
            self.flush()
        else:
            self._sharing.fire_by(now + _RETRY_SECONDS, partial(self._share, all_answered, give_up))

    def _framed(self, lines: list[bytes], after: int) -> bytes:
        receipt = self._receipt() if after < self._log.state.receipt_due else b""
        return events_frame(self._id, lines, receipt)

    def _prompt(self, seat: int, after: int) -> bytes:
        asked = self._log.state.asked(seat)
        if asked is None or asked.seq <= after:
            return b""
        return frame(
            PromptPush(self._id, asked.seq, asked.kind, asked.text, asked.choices, asked.count)
        )

    def _receipt(self) -> bytes:
        """Sign the log's last event."""
        seq = self._log.state.seq
        if self._signed_seq != seq:
            receipt = self._signer.receipt(self._id, seq, self._log.state.head, self._secret)
            self._signed_seq, self._signed = seq, msgspec.json.encode(receipt)
        return self._signed
