"""What is common to all that a client follows: a game, a tournament or the lobby."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Generic, Self, TypeVar

import msgspec

from highcard.errors import HighcardError
from highcard.protocol.base import Done
from highcard_clients.sdk.channel import Channel, Dropped, Frame, Request
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.signal import Signal


class Follower(ABC):
    """Keeps a copy of some of the server's state up to date, through any number of sockets."""

    def __init__(self, connection: Connection, subject: str) -> None:
        self.connection = connection
        self.subject = subject
        self.changed = Signal()
        self.is_closed = False
        self.failure: Exception | None = None
        # The socket on which it last caught up.
        self.channel: Channel | None = None
        # When the server last said how long its clocks have left.
        self._clocks_at = 0.0
        self._task: asyncio.Task[None] | None = None

    @property
    def online(self) -> bool:
        return self.channel is not None and self.channel.is_open

    def counted_down(self, seconds: float | None) -> float | None:
        """Return what is left of a span that was pushed. Offline, that is not known."""
        if seconds is None or not self.online:
            return None
        return max(0.0, seconds - (time.monotonic() - self._clocks_at))

    async def start(self) -> None:
        """Begin to follow, and return once the copy has caught up."""
        try:
            async with self.connection.deadline():
                await self.connection.route_to(self.subject)
                await self._catch_up()
        except (Exception, asyncio.CancelledError):
            await self.stop()
            raise

    async def stop(self) -> None:
        """Stop following, without a word to the server."""
        was_closed, self.is_closed = self.is_closed, True
        self.changed.fire()
        if self._task and not was_closed:
            self.connection.stop_listening(self.subject, self)
            self._task.cancel()
            await asyncio.wait([self._task])

    async def close(self) -> None:
        await self.stop()

    async def until(self, condition: Callable[[], object]) -> None:
        await self.changed.until(lambda: condition() or self.failure or self.is_closed)
        if not condition():
            raise self.failure or HighcardError(f"{self.subject} is no longer followed")

    async def updates(self) -> AsyncIterator[None]:
        """Yield now, and after each change, until it is closed or fails."""
        while not self.is_closed:
            count, failure = self.changed.count, self.failure
            yield
            if failure:
                raise failure
            await self.changed.after(count)

    def take_push(self, push: str, frame: Frame) -> None:
        if self.failure:
            return
        try:
            self._read_push(push, frame)
        except msgspec.DecodeError as error:
            self._fail(HighcardError(f"the server's {push} push cannot be read: {error}"))
        except (HighcardError, OSError) as error:
            self._fail(error)
        self.changed.fire()

    @abstractmethod
    async def _follow_on(self, channel: Channel) -> None:
        """Catch up, set `channel`, and return when that has to be done again."""

    @abstractmethod
    def _read_push(self, push: str, frame: Frame) -> None: ...

    async def _unsubscribe(self, request: Request) -> None:
        """Tell the server if it can be reached. A socket that has closed needs no telling."""
        if self.channel:
            with suppress(Dropped, HighcardError, TimeoutError):
                async with asyncio.timeout(1):
                    await self.channel.call(request, Done)

    async def _catch_up(self) -> None:
        if self._task is None:
            self.connection.listen(self.subject, self)
            self._task = asyncio.create_task(self._follow())
        await self.until(lambda: self.channel)

    async def _follow(self) -> None:
        try:
            while True:
                with suppress(Dropped):
                    await self._follow_on(await self.connection.channel())
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        if self._task:
            self._task.cancel()
        self.changed.fire()


FollowerT = TypeVar("FollowerT", bound=Follower)


class Followed(Generic[FollowerT]):
    """The user's view of a follower, which keeps its workings out of the public API."""

    def __init__(self, follower: FollowerT) -> None:
        self.id = follower.subject
        self._follower = follower

    @property
    def online(self) -> bool:
        return self._follower.online

    async def close(self) -> None:
        """Stop following. A seat or an entry stays yours, and can be resumed."""
        await self._follower.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
