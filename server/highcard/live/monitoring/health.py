"""Whether the database takes writes."""

import asyncio
import logging
import math
from time import monotonic
from typing import Final

from highcard.errors import StorageFailed
from highcard.live.monitoring.logs import log_event
from highcard.store.store import Store

_FRESH_SECONDS: Final = 1
_PATIENCE_SECONDS: Final = 3
_REPEAT_SECONDS: Final = 10


class Health:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._probe: asyncio.Task[None] | None = None
        self._probed_at = -math.inf
        self._failure: StorageFailed | None = None
        self._failed_at = self._logged_at = -math.inf

    def storage_failed(self, failure: StorageFailed) -> None:
        is_new = not self._failure or self._failure.cause != failure.cause
        if is_new or monotonic() - self._logged_at > _REPEAT_SECONDS:
            log_event("storage_failed", logging.ERROR, cause=failure.cause)
            self._logged_at = monotonic()
        self._failure, self._failed_at = failure, monotonic()

    async def trouble(self) -> str | None:
        """Say what is wrong, if anything. However many ask, it costs one write a second."""
        if not self._probe or monotonic() - self._probed_at > _FRESH_SECONDS:
            self._probed_at = math.inf
            self._probe = asyncio.create_task(self._try_a_write())
        done, _ = await asyncio.wait([self._probe], timeout=_PATIENCE_SECONDS)
        if not done:
            return "the database does not answer"
        done.pop().result()
        # A failure stands until a write that began well after it has succeeded.
        if self._failure and self._probed_at - self._failed_at < _FRESH_SECONDS:
            return self._failure.message
        return None

    async def _try_a_write(self) -> None:
        try:
            await self._store.touch()
        except StorageFailed as failure:
            self.storage_failed(failure)
        finally:
            self._probed_at = monotonic()
