"""A connection that outlives its sockets."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Final, Protocol

from highcard.errors import HighcardError
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.channel import Channel, Dropped, Frame, ReplyT, Request
from highcard_clients.sdk.errors import ServerTooOld, Unreachable
from highcard_clients.sdk.signal import Signal

LOBBY: Final = "lobby"

MAX_DOWNLOAD: Final = 16 * 2**20
_FIRST_DELAY: Final = 0.1
_LONGEST_DELAY: Final = 4.0
# A socket that closes sooner counts as a failed attempt, or a server that accepts and then
# hangs up would be hammered.
_STEADY_SECONDS: Final = 2.0


def backoff() -> Iterator[float]:
    """Delays that double, with jitter so that a restarted server's clients do not all rush it."""
    delay = _FIRST_DELAY
    while True:
        yield random.uniform(delay / 2, delay)
        delay = min(delay * 2, _LONGEST_DELAY)


class Listener(Protocol):
    # Fired when a socket opens or closes.
    changed: Signal

    def take_push(self, push: str, frame: Frame) -> None: ...

    async def stop(self) -> None: ...

    async def close(self) -> None: ...


class Connection:
    def __init__(self, address: Address, patience: float) -> None:
        self.address = address
        self.patience = patience
        # By subject: the id of a game or a tournament, or the name of a push that has neither.
        self._listeners: dict[str, list[Listener]] = {}
        self._hint = self._hint_sent = address.game
        self._changed = Signal()
        self._channel: Channel | None = None
        self._reconnector: asyncio.Task[None] | None = None

    @property
    def online(self) -> bool:
        return self._channel is not None and self._channel.is_open

    async def open(self) -> None:
        self._reconnector = asyncio.create_task(self._keep_open(await self._connect()))
        self._reconnector.add_done_callback(lambda _: self._changed.fire())

    async def close(self) -> None:
        for listener in self._every_listener():
            await listener.stop()
        if self._reconnector and self._channel:
            self._reconnector.cancel()
            await asyncio.wait([self._reconnector])
            await self._channel.close()

    def listen(self, subject: str, listener: Listener) -> None:
        self._listeners.setdefault(subject, []).append(listener)

    def stop_listening(self, subject: str, listener: Listener) -> None:
        self._listeners[subject].remove(listener)
        if not self._listeners[subject]:
            del self._listeners[subject]

    def listeners_to(self, subject: str) -> list[Listener]:
        return list(self._listeners.get(subject, ()))

    async def route_to(self, subject: str) -> None:
        """Move to the server of a cluster where this game's or tournament's other clients are,
        unless that would disturb something that is followed already.
        """
        if subject != self._hint and self._listeners.keys() <= {LOBBY}:
            self._hint = subject
            if self._channel:
                await self._channel.close()

    async def channel(self) -> Channel:
        """Return an open socket, however long that takes."""
        reconnector = self._reconnector
        if reconnector:
            await self._changed.until(lambda: self.online or reconnector.done())
        if not reconnector or reconnector.done() or not self._channel:
            raise HighcardError("the client is not open; use it inside `async with`")
        return self._channel

    async def request(
        self, request: Request, reply_type: type[ReplyT], *, feature: str | None = None
    ) -> ReplyT:
        """Send a request that is safe to repeat, until it is answered."""
        # Half, so that a lasting refusal is reported as itself and not as silence.
        patience = self.patience / 2
        async with self.deadline():
            while True:
                with suppress(Dropped):
                    channel = await self.channel()
                    return await channel.call(request, reply_type, patience, feature=feature)

    async def require(self, feature: str) -> None:
        """Refuse, if the server's release is too old for something that it offers over HTTP."""
        async with self.deadline():
            if (await self.channel()).is_older:
                raise ServerTooOld(self.address, feature)

    async def get(self, path: str, *, limit: int = MAX_DOWNLOAD) -> bytes:
        """Download a file of up to `limit` bytes."""
        from highcard_clients.sdk.http import download

        return await download(self.address, path, self.patience, limit)

    @asynccontextmanager
    async def deadline(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.patience):
                yield
        except TimeoutError:
            raise Unreachable(
                f"the server at {self.address} has not answered in {self.patience:g} seconds"
            ) from None

    async def _connect(self) -> Channel:
        self._hint_sent = self._hint
        self._channel = await Channel.open(self.address, self._hint)
        return self._channel

    async def _keep_open(self, channel: Channel) -> None:
        delays = backoff()
        while True:
            opened = time.monotonic()
            await channel.read(self._take_push)
            self._announce_change()
            if time.monotonic() - opened >= _STEADY_SECONDS:
                delays = backoff()
            while not channel.is_open:
                if self._hint == self._hint_sent:
                    await asyncio.sleep(next(delays))
                with suppress(Unreachable):
                    channel = await self._connect()
            self._announce_change()

    def _take_push(self, subject: str, push: str, frame: Frame) -> None:
        for listener in self.listeners_to(subject):
            listener.take_push(push, frame)

    def _announce_change(self) -> None:
        self._changed.fire()
        for listener in self._every_listener():
            listener.changed.fire()

    def _every_listener(self) -> list[Listener]:
        return [listener for listeners in self._listeners.values() for listener in listeners]
