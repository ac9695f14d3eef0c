"""Reads take turns here, in short slices, so that people's plays go first."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Final

from highcard.live.limits import Limits
from highcard.live.tables.command_queue import CommandQueue

_SLICE_SECONDS: Final = 0.001
# However busy the commit loop is, reads get a slice this often.
_MOST_DELAY_SECONDS: Final = 0.005


class Pacer:
    def __init__(self, queue: CommandQueue, limits: Limits) -> None:
        self.waiting_reads = 0
        self._queue = queue
        self._limits = limits
        self._slice_ends = 0.0
        self._next_in_line = asyncio.Lock()
        self._store_in_use = asyncio.Lock()

    async def turn(self) -> None:
        """Wait until a millisecond or so of work would hold nobody up."""
        if monotonic() < self._slice_ends:
            return
        async with self._next_in_line:
            if monotonic() < self._slice_ends:
                return
            # This lets the sockets be read, so that a play that has arrived is seen.
            await asyncio.sleep(0)
            if self._queue.waiting_commands:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_MOST_DELAY_SECONDS):
                        await self._queue.all_answered.wait()
            self._slice_ends = monotonic() + _SLICE_SECONDS

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[None]:
        """Read the store, one at a time, which leaves a connection free for joins and creates."""
        if self.waiting_reads >= self._limits.waiting_reads:
            raise self._limits.reached("busy", "waiting_reads", "the server is behind", 1)
        self.waiting_reads += 1
        try:
            async with self._store_in_use:
                await self.turn()
                yield
        finally:
            self.waiting_reads -= 1
        await self.turn()
