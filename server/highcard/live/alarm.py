"""A timer for which the earliest request wins."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic


class Alarm:
    __slots__ = ("_due", "_timer")

    def __init__(self) -> None:
        self._due = math.inf
        self._timer: asyncio.TimerHandle | None = None

    def ring_by(self, due: float, action: Callable[[], object]) -> None:
        """Act at this moment on the monotonic clock, unless the alarm is set for an earlier one."""
        if due < self._due:
            self.cancel()
            self._due = due
            delay = due - monotonic()
            # Timers count whole milliseconds, and may round down.
            delay = delay + 0.001 if delay > 0 else 0
            self._timer = asyncio.get_running_loop().call_later(delay, self._ring, action)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._due, self._timer = math.inf, None

    def _ring(self, action: Callable[[], object]) -> None:
        self._due, self._timer = math.inf, None
        action()
