import asyncio
from collections.abc import Callable


class Signal:
    """Wakes whoever waits for some state to change. Nothing queues up behind a slow waiter."""

    def __init__(self) -> None:
        self.count = 0
        self._fired = asyncio.Event()

    def fire(self) -> None:
        self.count += 1
        self._fired.set()
        self._fired.clear()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._fired.wait()

    async def after(self, count: int) -> None:
        """Wait until the signal has fired more often than this."""
        await self.until(lambda: self.count > count)
