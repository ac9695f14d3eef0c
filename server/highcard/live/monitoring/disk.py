"""The room left on the database's disk."""

import asyncio
import logging
from typing import Final

from highcard.live.limits import Limits
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.store.database import Database

_SECONDS_BETWEEN_LOOKS: Final = 5


class Disk:
    def __init__(self, database: Database, limits: Limits, metrics: Metrics) -> None:
        self._database = database
        self._limits = limits
        self._was_low = False
        if database.free_bytes() is not None:
            meaning = "Bytes free on the database's disk"
            self._gauge = metrics.gauge("free_disk_bytes", meaning)

    def require_room(self) -> None:
        if self._is_low():
            raise self._limits.reached(
                "busy", "free_disk_bytes", "the server's disk is nearly full"
            )

    def _is_low(self) -> bool:
        """Look now, and log it if the answer has changed."""
        free = self._database.free_bytes()
        if free is None:
            return False
        self._gauge.set(free)
        low = free < self._limits.free_disk_bytes
        if low != self._was_low:
            event, level = ("disk_low", logging.ERROR) if low else ("disk_recovered", logging.INFO)
            log_event(event, level, free_bytes=free, needed_bytes=self._limits.free_disk_bytes)
        self._was_low = low
        return low

    async def run(self) -> None:
        while True:
            self._is_low()
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
