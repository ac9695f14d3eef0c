"""A bounded share of the event loop, for work that no person waits for."""

from time import monotonic
from typing import Final

_REST_FOR_EACH_SECOND: Final = 2
# However busy people keep the server, the work gets a slice this often.
_MOST_DELAY_SECONDS: Final = 0.02


class Share:
    SLICE_SECONDS: Final = 0.002

    def __init__(self) -> None:
        self.rests_until = 0.0
        self._used = 0.0

    def is_due(self, *, others_wait: bool) -> bool:
        return monotonic() >= self.rests_until + (_MOST_DELAY_SECONDS if others_wait else 0)

    def used(self, seconds: float) -> None:
        """Count time spent. A rest follows a whole slice, since timers cannot time less."""
        self._used += seconds
        if self._used >= self.SLICE_SECONDS:
            self.rests_until = monotonic() + self._used * _REST_FOR_EACH_SECOND
            self._used = 0
