"""Entering what is queued, whichever program queued it."""

import asyncio
import logging
from contextlib import suppress
from time import monotonic
from typing import Final

from highcard.errors import Refusal
from highcard.ledger.checkpoints import Checkpoint
from highcard.live.monitoring.logs import log_bug, log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.record.signing import Signer
from highcard.store.ledger.signed_heads import SignedHeads
from highcard.store.ledger.upkeep import notice_restore, settle
from highcard.store.store import Store

# Each round is a commit, so games share one. Someone who waits for a proof shortens the wait.
_ROUND_SECONDS: Final = 0.5
_LEAST_SECONDS: Final = 0.05
# After an outage, every other server has had a round in which to notice a loss of entries.
_RECOVERY_SECONDS: Final = 1


class Integrator:
    def __init__(self, store: Store, signer: Signer, metrics: Metrics) -> None:
        self._store = store
        self._signer = signer
        self._heads = SignedHeads(store)
        self._wanted = asyncio.Event()
        self._round_ended = asyncio.Condition()
        self._caught_up_at = monotonic()
        self._last_size = 0
        self._failure: str | None = None
        self._size = metrics.gauge("ledger_entries", "Entries in the ledger")
        metrics.gauge(
            "ledger_lag_seconds",
            "Time since the ledger last held all that was queued",
            lambda: monotonic() - self._caught_up_at,
        )

    async def run(self) -> None:
        while True:
            self._wanted.clear()
            await self._round()
            async with self._round_ended:
                self._round_ended.notify_all()
            await asyncio.sleep(_LEAST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUND_SECONDS - _LEAST_SECONDS):
                    await self._wanted.wait()

    async def next_round(self, patience: float) -> bool:
        """Ask for a round, and say whether one ended in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience), self._round_ended:
                self._wanted.set()
                return await self._round_ended.wait()
        return False

    async def checkpoint(self) -> Checkpoint:
        """Sign the head that is on disk now, so that no server of a cluster shows an older one."""
        trouble = self._heads.trouble
        checkpoint = await self._heads.sign(self._signer)
        if self._heads.trouble and not trouble:
            log_event("checkpoint_not_kept", logging.WARNING, message=self._heads.trouble)
        return checkpoint

    async def _round(self) -> None:
        """Whatever goes wrong here, games go on, and wait in the queue."""
        try:
            await self._integrate()
        except Refusal as refusal:
            if refusal.message != self._failure:
                log_event("ledger_stalled", logging.ERROR, message=refusal.message)
            self._failure = refusal.message
        except Exception as error:
            if type(error).__name__ != self._failure:
                log_bug("ledger_stalled")
            self._failure = type(error).__name__
        else:
            self._failure = None

    async def _integrate(self) -> None:
        if behind := await notice_restore(self._store, self._heads):
            log_event("ledger_restored", logging.ERROR, origin=behind.origin)
        if self._failure:
            await asyncio.sleep(_RECOVERY_SECONDS)
        started = monotonic()
        status = await settle(self._store, wait=False)
        self._size.set(status.size)
        # A busy queue is never seen empty, but all that it holds has come since the round began.
        if not status.queued or status.size > self._last_size:
            self._caught_up_at = started
        self._last_size = status.size
