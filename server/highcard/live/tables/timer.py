"""A timer for which the earliest request wins."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic


class Timer:
    __slots__ = ("_handle", "due")

    def __init__(self) -> None:
        self.due = math.inf
        self._handle: asyncio.TimerHandle | None = None

    def fire_by(self, due: float, action: Callable[[], object]) -> None:
        """Act at this moment on the monotonic clock, unless the timer is set for an earlier one."""
        if due < self.due:
            self.cancel()
            self.due = due
            delay = due - monotonic()
            # Timers count whole milliseconds, and may round down.
            delay = delay + 0.001 if delay > 0 else 0
            self._handle = asyncio.get_running_loop().call_later(delay, self._fire, action)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
        self.due, self._handle = math.inf, None

    def _fire(self, action: Callable[[], object]) -> None:
        self.due, self._handle = math.inf, None
        action()
