"""Whether the database takes writes."""

import asyncio
import math
from time import monotonic
from typing import Final

from highcard.errors import StorageFailed
from highcard.live.writer import Writer
from highcard.store.store import Store

_FRESH_SECONDS: Final = 1
_PATIENCE_SECONDS: Final = 3


class Health:
    def __init__(self, store: Store, writer: Writer) -> None:
        self._store = store
        self._writer = writer
        self._probe: asyncio.Task[str | None] | None = None
        self._probed_at = -math.inf

    async def trouble(self) -> str | None:
        """Say what is wrong, if anything. However many ask, it costs one write a second."""
        if not self._probe or monotonic() - self._probed_at > _FRESH_SECONDS:
            self._probed_at = math.inf
            self._probe = asyncio.create_task(self._try_a_write())
        done, _ = await asyncio.wait([self._probe], timeout=_PATIENCE_SECONDS)
        if not done:
            return "the database does not answer"
        if monotonic() - self._writer.failed_at < _FRESH_SECONDS:
            return "the last commit failed"
        return done.pop().result()

    async def _try_a_write(self) -> str | None:
        try:
            await self._store.touch()
        except StorageFailed as failure:
            return failure.message
        finally:
            self._probed_at = monotonic()
        return None
