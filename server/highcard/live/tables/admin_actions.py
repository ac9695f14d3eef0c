"""Noticing what `highcard admin`, `db prune` and a restore do beside a running server."""

import asyncio
from typing import Final

from highcard.errors import StorageFailed, Withdrawn
from highcard.ledger.entries import ref
from highcard.live.monitoring.health import Health
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.registry import Registry
from highcard.services.aborting import abort_exposed
from highcard.store import admin_log
from highcard.store.admin_log import AdminAction
from highcard.store.store import Store
from highcard.streams.signing import Signer

_WITHDRAWN_AS: Final = {"hide": "hidden", "prune": "pruned"}
_ON_NAMES: Final = ("block", "unblock", "release", "mask_name", "unmask_name")


class AdminActions:
    def __init__(
        self,
        store: Store,
        signer: Signer,
        seen: int,
        registry: Registry,
        queue: CommandQueue,
        health: Health,
        metrics: Metrics,
    ) -> None:
        self._store = store
        self._signer = signer
        self._seen = seen
        self._registry = registry
        self._queue = queue
        self._health = health
        self._count = metrics.counter("admin_actions", "What `admin` and pruning did", "action")

    async def run(self, poll_seconds: float) -> None:
        while True:
            await asyncio.sleep(poll_seconds)
            try:
                await self._look()
            except StorageFailed as failure:
                # On an idle server, this is what notices that the database has gone.
                self._health.storage_failed(failure)

    async def _look(self) -> None:
        latest = await admin_log.latest(self._store)
        # A database that has come back behind uses its numbers again.
        self._seen = min(self._seen, latest)
        while self._seen < latest and (actions := await admin_log.after(self._store, self._seen)):
            await self._store.read_masks()
            for action in actions:
                if action.action == "restore":
                    await abort_exposed(self._store, self._signer)
                else:
                    self._note(action)
            self._seen = actions[-1].number

    def _note(self, done: AdminAction) -> None:
        self._count.labels(done.action).inc()
        if done.action in _ON_NAMES:
            log_event("admin", action=done.action, name=done.subject)
            return
        # The id may be an unlisted one, so the log names it as the ledger does.
        log_event("admin", action=done.action, ref=ref(done.subject))
        if table := self._registry.by_id.get(done.subject):
            if reason := _WITHDRAWN_AS.get(done.action):
                self._registry.discard(table, Withdrawn(f"game {table.id}", reason))
            else:
                self._queue.catch_up(table)
