"""A connection that outlives its sockets."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Final

from highcard.errors import HighcardError
from highcard.protocol import messages as p
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.channel import Channel, Dropped, PushHandler, ReplyT
from highcard_clients.sdk.errors import Unreachable
from highcard_clients.sdk.signal import Signal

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


class Connection:
    def __init__(
        self,
        address: Address,
        patience: float,
        on_push: PushHandler,
        on_change: Callable[[], None],
    ) -> None:
        self.address = address
        self.patience = patience
        self._on_push = on_push
        self._on_change = on_change
        self._changed = Signal()
        self._channel: Channel | None = None
        self._keeper: asyncio.Task[None] | None = None

    @property
    def online(self) -> bool:
        return self._channel is not None and self._channel.is_open

    async def open(self) -> None:
        self._channel = await Channel.open(self.address)
        self._keeper = asyncio.create_task(self._keep_open(self._channel))
        self._keeper.add_done_callback(lambda _: self._changed.fire())

    async def close(self) -> None:
        if self._keeper and self._channel:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
            await self._channel.close()

    async def channel(self) -> Channel:
        """Return an open socket, however long that takes."""
        keeper = self._keeper
        if keeper:
            await self._changed.until(lambda: self.online or keeper.done())
        if not keeper or keeper.done() or not self._channel:
            raise HighcardError("the client is not open; use it inside `async with`")
        return self._channel

    async def request(self, request: p.Request, reply_type: type[ReplyT]) -> ReplyT:
        """Send a request that is safe to repeat, until it is answered."""
        async with self.deadline():
            while True:
                with suppress(Dropped):
                    channel = await self.channel()
                    # Half, so that a lasting refusal is reported as itself and not as silence.
                    return await channel.call(request, reply_type, self.patience / 2)

    @asynccontextmanager
    async def deadline(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.patience):
                yield
        except TimeoutError:
            raise Unreachable(
                f"the server at {self.address} has not answered in {self.patience:g} seconds"
            ) from None

    async def _keep_open(self, channel: Channel) -> None:
        delays = backoff()
        while True:
            opened = time.monotonic()
            await channel.read(self._on_push)
            self._on_change()
            if time.monotonic() - opened >= _STEADY_SECONDS:
                delays = backoff()
            while not channel.is_open:
                await asyncio.sleep(next(delays))
                with suppress(Unreachable):
                    channel = self._channel = await Channel.open(self.address)
            self._changed.fire()
            self._on_change()
