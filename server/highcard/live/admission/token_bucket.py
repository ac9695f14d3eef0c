"""A token bucket."""

from math import ceil
from time import monotonic


class TokenBucket:
    __slots__ = ("_burst", "_counted_at", "_left", "_per_second")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._counted_at = monotonic()

    def spend(self) -> float:
        """Take one and return 0, or return how many seconds it is until there is one."""
        left = self._refill()
        if left < 1:
            return ceil(1000 * (1 - left) / self._per_second) / 1000
        self._left = left - 1
        return 0

    def is_full(self) -> bool:
        return self._refill() >= self._burst

    def _refill(self) -> float:
        now = monotonic()
        left = self._left + (now - self._counted_at) * self._per_second
        self._left = left if left < self._burst else self._burst
        self._counted_at = now
        return self._left
