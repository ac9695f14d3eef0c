"""A value that each push replaces, such as the lobby or a tournament."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Generic, TypeVar

from highcard_clients.sdk.channel import Channel, Frame
from highcard_clients.sdk.connection import Connection
from highcard_clients.sdk.follower import Follower

T = TypeVar("T")


class Subscription(Follower, Generic[T]):
    """`ask` subscribes on each new socket. `read` decodes a push, or passes over it with None."""

    value: T

    def __init__(
        self,
        connection: Connection,
        subject: str,
        ask: Callable[[Channel], Awaitable[T]],
        read: Callable[[str, Frame], T | None],
    ) -> None:
        super().__init__(connection, subject)
        self._ask = ask
        self._read = read
        self._pushes = 0

    async def changes(self) -> AsyncIterator[T]:
        """Yield the value now, and whenever it or `online` changes."""
        await self._catch_up()
        async for _ in self.updates():
            yield self.value

    async def _follow_on(self, channel: Channel) -> None:
        pushes = self._pushes
        value = await self._ask(channel)
        # A push that came right behind the reply is newer than it.
        if self._pushes == pushes:
            self.value = value
        self.channel = channel
        self.changed.fire()
        await self.changed.until(lambda: not channel.is_open)

    def _read_push(self, push: str, frame: Frame) -> None:
        if (value := self._read(push, frame)) is not None:
            self.value = value
            self._pushes += 1
