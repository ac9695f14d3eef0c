"""Entering what is queued, whichever program queued it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Final

from highcard.errors import Refusal
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.proofs import Proof
from highcard.live.monitoring.logs import log_bug, log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.store.ledger import queries
from highcard.store.ledger.proving import inclusion_of
from highcard.store.ledger.reading import Status, ledger_status
from highcard.store.ledger.signed_heads import SignedHeads
from highcard.store.ledger.writing import integrate
from highcard.store.ledger_upkeep import notice_restore
from highcard.store.players.projection import follow_ledger
from highcard.store.store import Store
from highcard.streams.signing import Signer

# Each round is a commit, so games share one. Someone who waits for a proof shortens the wait.
_ROUND_SECONDS: Final = 0.5
_LEAST_SECONDS: Final = 0.05
# After an outage, every other server has had a round in which to notice a loss of entries.
_RECOVERY_SECONDS: Final = 1


class _Failures:
    """Whatever goes wrong here, games go on and wait in the queue. A cause is logged once."""

    def __init__(self, event: str) -> None:
        self.latest: str | None = None
        self._event = event

    @contextmanager
    def reported(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if refusal.message != self.latest:
                log_event(self._event, logging.ERROR, message=refusal.message)
            self.latest = refusal.message
        except Exception as error:
            if type(error).__name__ != self.latest:
                log_bug(self._event)
            self.latest = type(error).__name__
        else:
            self.latest = None


class Integrator:
    def __init__(self, store: Store, signer: Signer, metrics: Metrics) -> None:
        # It is done when the ledger is next seen to have changed, and is then replaced.
        self.next_change: asyncio.Future[None] = asyncio.Future()
        self._store = store
        self._signer = signer
        self._heads = SignedHeads(store)
        self._wanted = asyncio.Event()
        self._round_ended = asyncio.Condition()
        self._caught_up_at = monotonic()
        self._status: Status | None = None
        self._integrating = _Failures("ledger_stalled")
        self._trouble_logged: str | None = None
        self._size = metrics.gauge("ledger_entries", "Entries in the ledger")
        metrics.gauge(
            "ledger_lag_seconds",
            "Time since the ledger last held all that was queued",
            lambda: monotonic() - self._caught_up_at,
        )

    async def run(self) -> None:
        async with asyncio.TaskGroup() as loops:
            loops.create_task(self._keep_integrating())
            loops.create_task(self._keep_projecting())

    async def next_round(self, patience: float) -> bool:
        """Ask for a round, and say whether one ended in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience), self._round_ended:
                self._wanted.set()
                return await self._round_ended.wait()
        return False

    async def checkpoint(self) -> Checkpoint:
        """Sign the head that is on disk now, so that no server of a cluster shows an older one."""
        return await self._heads.sign(self._signer)

    async def proof(self, record_id: str) -> Proof | None:
        """Return None while the game waits in the queue."""
        signed, inclusion = await self._heads.sign_beside(
            self._signer, partial(inclusion_of, record_id)
        )
        return Proof(*inclusion, signed) if inclusion else None

    async def _keep_integrating(self) -> None:
        while True:
            self._wanted.clear()
            with self._integrating.reported():
                await self._integrate()
            async with self._round_ended:
                self._round_ended.notify_all()
            await asyncio.sleep(_LEAST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUND_SECONDS - _LEAST_SECONDS):
                    await self._wanted.wait()

    async def _keep_projecting(self) -> None:
        """Apart from integrating, which must not wait while many games are rated again."""
        projecting, done = _Failures("ratings_stalled"), None
        while True:
            async with self._round_ended:
                await self._round_ended.wait()
            if (status := self._status) and status != done:
                with projecting.reported():
                    await follow_ledger(self._store, status)
                    done = status

    async def _integrate(self) -> None:
        """A round with nothing to do costs one read at most."""
        started, last = monotonic(), self._status
        status = await self._store.database.poll(queries.status)
        if status != last or status.queued or self._integrating.latest:
            if behind := await notice_restore(self._store, self._heads):
                log_event("ledger_restored", logging.ERROR, origin=behind.origin)
            if self._integrating.latest:
                await asyncio.sleep(_RECOVERY_SECONDS)
        if status.queued:
            await integrate(self._store, wait=False)
            status = await ledger_status(self._store)
            # Kept outside the database, it shows any restore that loses these entries.
            await self.checkpoint()
        # A busy queue is never seen empty, but all that it holds has come since the round began.
        if not status.queued or (last and status.size > last.size):
            self._caught_up_at = started
        if not last or (status.origin, status.size) != (last.origin, last.size):
            self.next_change.set_result(None)
            self.next_change = asyncio.Future()
        self._status = status
        self._size.set(status.size)
        if self._heads.trouble not in (None, self._trouble_logged):
            log_event("checkpoint_not_kept", logging.WARNING, message=self._heads.trouble)
        self._trouble_logged = self._heads.trouble
