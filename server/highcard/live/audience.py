"""Everyone on this server who follows one table, and the pushes that they get."""

import time
import weakref
from collections.abc import Iterable
from typing import Final, Protocol

from highcard.live.alarm import Alarm
from highcard.live.frames import events_frame, frame
from highcard.live.outbox import Outbox
from highcard.protocol.messages import UnseatedPush
from highcard.record.log import Log
from highcard.record.signing import Receipt
from highcard.rules.events import DeckShuffled, PlayerJoined, TurnResolved

_HISTORY_PAGE: Final = 200
# Under the 50 ms that spectators are promised, to leave room for a late timer.
_SHARING_SECONDS: Final = 0.04


class Stage(Protocol):
    def receipt(self) -> Receipt:
        """Sign the log's last event."""

    def status(self) -> bytes:
        """Frame a `table` push."""


class Follower:
    __slots__ = ("caught_up", "holder", "outbox", "seated_at", "seq")

    def __init__(self, outbox: Outbox) -> None:
        self.outbox = outbox
        self.holder: PlayerJoined | None = None
        self.seated_at = 0.0
        # The last event sent.
        self.seq = 0
        self.caught_up = False


class Audience:
    def __init__(self, log: Log, stage: Stage) -> None:
        self.seated: dict[int, Follower] = {}
        self.spectators: set[Follower] = set()
        self._log = log
        # Weak, so that a table's memory is freed at once and not at the next full collection.
        self._stage: Stage = weakref.proxy(stage)
        self._turn_shown_at = 0.0
        self._spectators_owed_status = False
        self._sharing = Alarm()

    def __len__(self) -> int:
        return len(self.seated) + len(self.spectators)

    def everyone(self) -> list[Follower]:
        return [*self.seated.values(), *self.spectators]

    def seat(self, follower: Follower, holder: PlayerJoined) -> None:
        if self.seated.get(holder.seat, follower) is not follower:
            self.unseat(holder.seat)
        self.spectators.discard(follower)
        follower.holder, follower.seated_at = holder, time.time()
        self.seated[holder.seat] = follower

    def unseat(self, seat: int) -> None:
        """Tell a seat's connection that a newer one has it."""
        self._stand_up(seat).outbox.send(frame(UnseatedPush(self._log.game.id, seat)))

    def release_vacated_seats(self) -> None:
        entrants = self._log.game.entrants
        for seat, follower in list(self.seated.items()):
            if entrants[seat] != follower.holder:
                self._stand_up(seat)

    def remove(self, follower: Follower) -> None:
        if follower.holder:
            self._stand_up(follower.holder.seat)
        self.spectators.discard(follower)
        if not self.spectators:
            self._spectators_owed_status = False
            self.flush()

    async def catch_up(self, follower: Follower, after: int) -> None:
        """Send the history as fast as the socket drains, and go live with no gap."""
        follower.caught_up, follower.seq = False, after
        outbox, log = follower.outbox, self._log
        while outbox.is_open and follower.seq < log.game.seq:
            end = min(follower.seq + _HISTORY_PAGE, log.game.seq)
            seat = follower.holder.seat if follower.holder else None
            # An ended game's seal does what a receipt would.
            signed = end == log.game.seq and not log.game.ending
            outbox.send(self._events(seat, follower.seq, end, signed=signed))
            follower.seq = end
            await outbox.drained()
        follower.caught_up = True
        outbox.send(self._stage.status())

    def publish(self, *, new_turn: bool, with_status: bool) -> None:
        """Push the events that were just stored."""
        status = self._stage.status() if with_status and self.seated else b""
        for seat, follower in self.seated.items():
            self._push((follower,), seat, status)
        if not self.spectators:
            return
        self._spectators_owed_status |= with_status
        # A turn goes out at once, unless turns come so fast that they can share a write.
        if new_turn and time.monotonic() - self._turn_shown_at >= _SHARING_SECONDS:
            self._turn_shown_at = time.monotonic()
            self.flush()
        else:
            self._sharing.ring_by(time.monotonic() + _SHARING_SECONDS, self.flush)

    def flush(self) -> None:
        """Send spectators the events that were waiting to share a push."""
        self._sharing.cancel()
        status = self._stage.status() if self._spectators_owed_status else b""
        self._spectators_owed_status = False
        self._push(self.spectators, None, status)

    def announce(self, message: bytes) -> None:
        self.flush()
        for follower in self.everyone():
            if follower.caught_up:
                follower.outbox.send(message)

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
            if type(entry.event) in (TurnResolved, DeckShuffled):
                receipt = self._stage.receipt()
                break
        return events_frame(log.game.id, log.lines(seat, after, end - after), receipt)

    def _stand_up(self, seat: int) -> Follower:
        follower = self.seated.pop(seat)
        follower.holder = None
        self.spectators.add(follower)
        return follower
