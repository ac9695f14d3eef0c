"""A game's events and presence, kept up to date. A `Table` is the user's view of this."""

import asyncio
import logging
import time

import msgspec

from highcard.errors import HighcardError, Refusal
from highcard.protocol import messages as p
from highcard.streams.signing import Receipt
from highcard_clients.sdk.channel import Channel, Frame
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.errors import HistoryLost, UnfairGame
from highcard_clients.sdk.feed import Feed
from highcard_clients.sdk.follower import Follower
from highcard_clients.sdk.ledger.watching import LedgerCheck, check_entered


class _EventsPush(msgspec.Struct):
    # Raw, so that one event of an unknown type does not spoil the others.
    events: list[msgspec.Raw]
    receipt: Receipt | None = None


class GameFollower(Follower):
    def __init__(self, connection: Connection, game_id: str) -> None:
        super().__init__(connection, game_id)
        # The events as they first came; those that are shown; and those that pushes now add to.
        # They differ once the game has ended, and is fetched again with nothing hidden.
        self.live = self.shown = self._incoming = Feed(game_id)
        self.presence: p.TablePush | None = None
        self.is_concluded = False
        self._ledger_check: LedgerCheck | None = None
        self._is_behind = self._must_resubscribe = False

    @property
    def online(self) -> bool:
        return super().online and not self._is_behind

    @property
    def revealed(self) -> bool:
        return self.shown.has_ended and self.shown.is_whole

    async def close(self) -> None:
        if not self.is_closed:
            await self.stop()
            await self._unsubscribe(p.Unwatch(0, self.subject))

    async def check_ledger(self) -> LedgerCheck:
        """Check, once, that the revealed game is in a ledger that has only grown."""
        if self._ledger_check is None:
            self._ledger_check = await self._ask_ledger()
            if self._ledger_check.status == "warning":
                logging.getLogger(__package__).warning("warning: %s", self._ledger_check.message)
        if self._ledger_check.status == "failed":
            raise UnfairGame(self._ledger_check.message)
        return self._ledger_check

    async def _ask_ledger(self) -> LedgerCheck:
        if self.connection.address.stands_in_for:
            return LedgerCheck("no_ledger", "a server inside this program is not checked")
        if not (sealed := self.shown.sealed_head):
            return LedgerCheck("failed", f"game {self.subject} has ended, but has no seal")
        key, head = sealed
        return await check_entered(self.connection, key, self.subject, head)

    async def _follow_on(self, channel: Channel) -> None:
        if self._incoming.has_ended and not self._incoming.is_whole:
            if self._incoming is not self.live:
                game = self.subject
                raise HighcardError(f"the server hides parts of game {game}, which has ended")
            self._incoming = Feed(self.subject)
        self._must_resubscribe = False
        feed = self._incoming
        after = len(feed.lines)
        if await self._subscribe(channel, after) < after or feed.game is None:
            raise HistoryLost(self.subject)
        self.channel, self.shown, self._is_behind = channel, feed, False
        self.changed.fire()
        if self.revealed and not self.is_concluded:
            await self._conclude()
            self.is_concluded = True
            self.changed.fire()
        await self.changed.until(
            lambda: (
                not channel.is_open
                or self._must_resubscribe
                or (feed.has_ended and not self.is_concluded)
            )
        )

    async def _subscribe(self, channel: Channel, after: int) -> int:
        """Ask for the events after this many, and return how many the server has."""
        return (await channel.call(p.Watch(0, self.subject, after), p.Stored)).seq

    async def _conclude(self) -> None:
        """Called once, when the game has been revealed."""

    def _take_receipt(self, receipt: Receipt) -> None:
        """A spectator has no use for receipts."""

    def _read_push(self, push: str, frame: Frame) -> None:
        if push == "events":
            pushed = msgspec.json.decode(frame, type=_EventsPush)
            self._incoming.extend(map(bytes, pushed.events))
            if pushed.receipt:
                self._take_receipt(pushed.receipt)
        elif push == "table":
            self.presence = msgspec.json.decode(frame, type=p.TablePush)
            self._clocks_at = time.monotonic()
        elif push == "error":
            error = msgspec.json.decode(frame, type=p.ErrorPush).error
            if error.code == "rewound":
                raise HistoryLost(self.subject)
            if error.retry_after is None:
                raise Refusal(error.code, error.message)
            self._is_behind = True
            asyncio.get_running_loop().call_later(error.retry_after, self._resubscribe)

    def _resubscribe(self) -> None:
        self._must_resubscribe = True
        self.changed.fire()
