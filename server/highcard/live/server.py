"""A running server, as the program that started it sees it."""

import asyncio
from collections.abc import Coroutine
from typing import Any


class Server:
    def __init__(self, database: str, public_key: str, key_warning: str | None) -> None:
        self.url = ""
        self.network_url: str | None = None
        self.database = database
        self.public_key = public_key
        self.key_warning = key_warning
        self._tasks: list[asyncio.Task[Any]] = []

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    async def run_until(self, stop: asyncio.Event) -> None:
        """Wait to be stopped. If a part of the server fails first, raise its error."""
        self.spawn(stop.wait())
        done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()

    async def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
