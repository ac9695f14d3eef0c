"""A game that is live in this server: what is stored of it, its clock, and who is at it."""

import time
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Final

from highcard.errors import CorruptGame
from highcard.live.addresses import Address
from highcard.live.alarm import Alarm
from highcard.live.audience import Audience
from highcard.live.frames import frame
from highcard.live.limits import Limits
from highcard.live.presence import Presence
from highcard.live.timekeeper import Timekeeper, from_epoch
from highcard.protocol.messages import TablePush
from highcard.record.chain import Entry
from highcard.record.log import Log
from highcard.record.signing import Receipt, Signer
from highcard.rules.dealer import Dealer
from highcard.rules.events import CardPlayed, PlayerJoined, PlayerLeft, PlayerResigned
from highcard.store.stored import StoredGame
from highcard.system.clock import timestamp

_SOON: Final = 0.02
# A crowd that arrives one by one must not cost a push to everyone for each of them.
_CROWD_SECONDS: Final = 0.5
_SEATING: Final = frozenset({PlayerJoined, PlayerLeft, PlayerResigned})


def changes_seating(entries: Sequence[Entry]) -> bool:
    return not _SEATING.isdisjoint([type(entry.event) for entry in entries])


class Table:
    def __init__(
        self,
        log: Log,
        secrets: Mapping[int, str],
        signer: Signer,
        limits: Limits,
        on_change: Callable[["Table"], None],
    ) -> None:
        game = log.game
        self.id = game.id
        self.log = log
        self.secrets = dict(secrets)
        self.dealer = Dealer(game.ending.secret if game.ending else secrets.get(1, ""))
        if not game.ending and self.dealer.commitment(self.id) != game.created.commitment:
            raise CorruptGame(self.id, "its shuffle secret is missing or wrong")
        self.clock = Timekeeper(log, limits)
        self.audience = Audience(log, self)
        self.creator: Address | None = None
        self.is_rematch = False
        # Requests under way, which keep the table in memory as followers do.
        self.holds = 0
        # Whether the store may hold events that this table has not seen.
        self.behind = False
        self.alarm = Alarm()
        self.here = Presence(since=time.time())
        self.elsewhere: dict[str, Presence] = {}
        self._signer = signer
        self._on_change = on_change
        self._has_news = self._has_turned = False
        self._last_receipt: Receipt | None = None
        self._announcing = Alarm()

    def advanced(self, seq_before: int) -> None:
        """Take note of the events that the log has gained."""
        game = self.log.game
        if changes_seating(self.log.entries[seq_before:]):
            self.audience.release_vacated_seats()
            self.changed()
        self._has_news = True
        self._has_turned |= self.clock.advanced(game) or game.ending is not None

    def publish(self) -> None:
        """Push all that the log has gained since the last time."""
        if self._has_news:
            game, new_turn = self.log.game, self._has_turned
            # The first deadline is announced a moment later, once the last to join is seated.
            timed = game.created.clock_ms > 0 and game.turn > 1
            self._has_news = self._has_turned = False
            self.audience.publish(new_turn=new_turn, with_status=new_turn and timed)

    def absorb(self, tail: StoredGame) -> None:
        """Take in events that were stored without this table's knowledge."""
        seq_before = self.log.game.seq
        self.log.extend(tail.raw.rows)
        self.log.seal = tail.raw.seal
        self.secrets.update(tail.secrets)
        self.advanced(seq_before)

    def play_of(self, seat: int, turn: int, unstored: Sequence[Entry]) -> CardPlayed | None:
        for entry in chain(reversed(unstored), reversed(self.log.entries)):
            event = entry.event
            if isinstance(event, CardPlayed) and event.seat == seat and event.turn == turn:
                return event
        return None

    def player_returned(self, seat: int) -> None:
        self.here.returned[seat] = self.clock.returned[seat] = self.log.game.seq
        self.changed()

    def restart_clock(self) -> None:
        self.here.clock_restarted = time.time()
        self.clock.restart(time.monotonic())
        self.changed()

    def presence(self) -> Presence:
        self.here.seated = {seat: f.seated_at for seat, f in self.audience.seated.items()}
        self.here.watching = len(self.audience.spectators)
        return self.here

    def hear_from(self, others: dict[str, Presence]) -> None:
        """Take in what the other servers that hold this table say of it."""
        if others == self.elsewhere:
            return
        self.elsewhere = others
        for other in others.values():
            for seat, seated_at in other.seated.items():
                if (ours := self.audience.seated.get(seat)) and ours.seated_at < seated_at:
                    self.audience.unseat(seat)
            for seat, seq in other.returned.items():
                self.clock.returned[seat] = max(seq, self.clock.returned.get(seat, 0))
            self.clock.restart(from_epoch(other.clock_restarted))
            self.here.rematch = self.here.rematch or other.rematch
        self.changed()

    def changed(self, *, only_the_crowd: bool = False) -> None:
        """Note that the `table` push is out of date."""
        if self.audience:
            delay = _CROWD_SECONDS if only_the_crowd else _SOON
            self._announcing.ring_by(time.monotonic() + delay, self._announce)
        self._on_change(self)

    def _announce(self) -> None:
        self.audience.announce(self.status())

    def status(self) -> bytes:
        game, created = self.log.game, self.log.game.created
        connected = {*self.audience.seated, *range(created.seats - created.bots, created.seats)}
        watching = len(self.audience.spectators)
        for other in self.elsewhere.values():
            connected.update(other.seated)
            watching += other.watching
        deadline = self.clock.deadline(game)
        left = None if deadline is None else round(max(0, deadline - time.monotonic()), 3)
        until = None if left is None else timestamp(time.time() + left)
        rematch = self.here.rematch
        return frame(
            TablePush(self.id, sorted(connected), watching, game.turn, until, left, rematch)
        )

    def receipt(self) -> Receipt:
        seq, head = self.log.game.seq, self.log.entries[-1].hash
        if not self._last_receipt or self._last_receipt.seq != seq:
            self._last_receipt = self._signer.receipt(self.id, seq, head, self.dealer.secret)
        return self._last_receipt
