"""A game that a client follows, through any number of lost connections."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Self

import msgspec

from highcard.errors import HighcardError, Refusal
from highcard.protocol import messages as p
from highcard.record.signing import Receipt
from highcard.rules.events import Event
from highcard.rules.state import Game
from highcard_clients.sdk.channel import Channel, Dropped
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.feed import Feed
from highcard_clients.sdk.signal import Signal


class _EventsPush(msgspec.Struct):
    # Raw, so that one event of an unknown type does not spoil the others.
    events: list[msgspec.Raw]
    receipt: Receipt | None = None


class Table:
    """`game`, `events` and `presence` keep themselves up to date until the table is closed."""

    def __init__(self, connection: Connection, game_id: str) -> None:
        self.id = game_id
        self.presence: p.TablePush | None = None
        self._connection = connection
        self._changed = Signal()
        # The events as they first came; those that are shown; and those that pushes now add to.
        self._live = self._shown = self._incoming = Feed(game_id)
        # The socket on which this table has caught up.
        self._channel: Channel | None = None
        self._is_behind = self._must_resubscribe = False
        self._presence_at = 0.0
        self._concluded = self._closed = False
        self._failure: Exception | None = None
        self._follower = asyncio.create_task(self._follow())

    @property
    def game(self) -> Game:
        """The newest state, which may be ahead of the event that a loop has reached."""
        assert self._shown.game is not None, "a table is handed out once it has caught up"
        return self._shown.game

    @property
    def events(self) -> list[Event]:
        return list(self._shown.events)

    @property
    def online(self) -> bool:
        return self._channel is not None and self._channel.is_open and not self._is_behind

    @property
    def revealed(self) -> bool:
        """Whether the game has ended, and `game` and `events` hide nothing any more."""
        return self._shown.has_ended and self._shown.is_whole

    @property
    def seconds_left(self) -> float | None:
        presence = self.presence
        if not (presence and self.online) or presence.seconds_left is None:
            return None
        if self.game.ending or presence.turn != self.game.turn:
            return None
        return max(0.0, presence.seconds_left - (time.monotonic() - self._presence_at))

    async def __aiter__(self) -> AsyncIterator[Event]:
        """Yield every event from the first to the last, as it was sent."""
        feed, index = self._live, 0
        async for _ in self.changes():
            while index < len(feed.events):
                yield feed.events[index]
                index += 1
            if feed.has_ended:
                return

    async def changes(self) -> AsyncIterator[Game]:
        """Yield the state now, and whenever anything here has changed, until the table closes."""
        while not self._closed:
            count, failure = self._changed.count, self._failure
            yield self.game
            if failure:
                raise failure
            await self._changed.after(count)

    async def ended(self) -> Game:
        """Wait for the end, and return the game with nothing hidden."""
        await self._until(lambda: self._concluded)
        return self.game

    async def close(self) -> None:
        """Stop following. A seat stays yours, and joining again resumes it."""
        if self._closed:
            return
        await self._stop()
        if self._channel:
            with suppress(Dropped, HighcardError, TimeoutError):
                async with asyncio.timeout(1):
                    await self._channel.call(p.Unwatch(0, self.id), p.Done)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    @property
    def _has_caught_up(self) -> bool:
        return self._channel is not None

    async def _stop(self) -> None:
        self._closed = True
        self._follower.cancel()
        self._changed.fire()
        await asyncio.wait([self._follower])

    async def _until(self, condition: Callable[[], object]) -> None:
        await self._changed.until(lambda: condition() or self._failure or self._closed)
        if not condition():
            raise self._failure or HighcardError(f"game {self.id} is no longer followed")

    async def _follow(self) -> None:
        try:
            while True:
                with suppress(Dropped):
                    await self._follow_on(await self._connection.channel())
        except Exception as error:
            self._fail(error)

    async def _follow_on(self, channel: Channel) -> None:
        """Catch up, and return when that has to be done again."""
        if self._incoming.has_ended and not self._incoming.is_whole:
            if self._incoming is not self._live:
                raise HighcardError(f"the server hides parts of game {self.id}, which has ended")
            self._incoming = Feed(self.id)
        self._must_resubscribe = False
        feed = self._incoming
        after = len(feed.lines)
        if await self._subscribe(channel, after) < after or feed.game is None:
            raise HighcardError(
                f"the server has lost events of game {self.id} that it had sent, as after a "
                "restore from a backup; watch or join again to go on from what it has"
            )
        self._channel, self._shown, self._is_behind = channel, feed, False
        self._changed.fire()
        if self.revealed and not self._concluded:
            self._conclude()
            self._concluded = True
            self._changed.fire()
        await self._changed.until(
            lambda: (
                not channel.is_open
                or self._must_resubscribe
                or (feed.has_ended and not self._concluded)
            )
        )

    async def _subscribe(self, channel: Channel, after: int) -> int:
        return (await channel.call(p.Watch(0, self.id, after), p.Stored)).seq

    def _conclude(self) -> None:
        """Called once, when the game has been revealed."""

    def _take_receipt(self, receipt: Receipt) -> None:
        """A spectator has no use for receipts."""

    def _take_push(self, push: str, frame: str | bytes) -> None:
        if self._closed or self._failure:
            return
        try:
            self._read_push(push, frame)
        except msgspec.DecodeError as error:
            self._fail(HighcardError(f"the server's {push} push cannot be read: {error}"))
        except (HighcardError, OSError) as error:
            self._fail(error)
        self._changed.fire()

    def _read_push(self, push: str, frame: str | bytes) -> None:
        if push == "events":
            pushed = msgspec.json.decode(frame, type=_EventsPush)
            self._incoming.extend(map(bytes, pushed.events))
            if pushed.receipt:
                self._take_receipt(pushed.receipt)
        elif push == "table":
            self.presence = msgspec.json.decode(frame, type=p.TablePush)
            self._presence_at = time.monotonic()
        elif push == "error":
            error = msgspec.json.decode(frame, type=p.ErrorPush).error
            if error.retry_after is None:
                raise Refusal(error.code, error.message)
            self._is_behind = True
            asyncio.get_running_loop().call_later(error.retry_after, self._resubscribe)

    def _resubscribe(self) -> None:
        self._must_resubscribe = True
        self._changed.fire()

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        self._follower.cancel()
        self._changed.fire()
