"""Several servers on one PostgreSQL.

Only the key (game, seq) keeps a game right. Leases just spare two servers from racing to
play the same bots, and hints just spare them from waiting for the next poll.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Final

from highcard.errors import StorageFailed
from highcard.live.limits import Limits
from highcard.live.logs import log_event
from highcard.live.metrics import Metrics
from highcard.live.peers import Peers
from highcard.live.roster import LEASE_SECONDS, Hint, Roster
from highcard.live.table import Table
from highcard.live.tables import Tables
from highcard.record.signing import Signer
from highcard.store.postgres import PostgresDatabase
from highcard.store.store import Store

_BEAT_SECONDS: Final = 0.5
_BEATS_BETWEEN_SEARCHES: Final = 6
_POLLED_EACH_BEAT: Final = 1000
_COALESCING_SECONDS: Final = 0.015


class Cluster(Peers):
    shared = True

    def __init__(self, store: Store, signer: Signer, limits: Limits, metrics: Metrics) -> None:
        assert isinstance(store.database, PostgresDatabase)
        self.tables = Tables(store, signer, limits, metrics, self)
        self._id = secrets.token_hex(8)
        self._roster = Roster(store.database, self._id, signer.public_key, self._hear)
        self._others: set[str] = set()
        self._leased_until = 0.0
        self._beat_due = 0.0
        self._beats = 0
        # By game: whether this server runs it. A table not yet compared with others is missing.
        self._running: dict[str, bool] = {}
        self._heads: dict[str, int] = {}
        self._to_tell: set[str] = set()
        self._to_ask: set[str] = set()
        self._to_poll: list[str] = []
        # Games appended to since the last poll, which the key has just shown to be up to date.
        self._in_step: set[str] = set()
        self._wanted = asyncio.Event()

    def runs(self, table: Table) -> bool:
        return self._running.get(table.id, False) and time.monotonic() < self._leased_until

    def is_run_elsewhere(self, table: Table) -> bool:
        return self._running.get(table.id) is False

    def opened(self, table: Table, *, created: bool) -> None:
        if created:
            self._running[table.id] = True
        else:
            self._running.pop(table.id, None)
            self._to_ask.add(table.id)
        self.changed(table)

    def changed(self, table: Table) -> None:
        self._to_tell.add(table.id)
        if self._others or self._to_ask:
            self._wanted.set()

    def appended(self, table: Table) -> None:
        self._in_step.add(table.id)
        self._hint_at(table)

    def _hint_at(self, table: Table) -> None:
        if table.elsewhere:
            self._heads[table.id] = table.log.game.seq
            self._wanted.set()

    @asynccontextmanager
    async def joined(self) -> AsyncIterator[None]:
        try:
            await self._beat()
            yield
        finally:
            with suppress(StorageFailed):
                await self._roster.leave()

    async def run(self) -> None:
        while True:
            try:
                if time.monotonic() >= self._beat_due:
                    await self._beat()
                await self._exchange()
            except StorageFailed as failure:
                log_event("cluster_unreachable", logging.WARNING, cause=failure.cause)
                # Whatever was half said is said again when the lease is taken anew.
                self._leased_until = 0
                self._roster.disconnect()
                await asyncio.sleep(_BEAT_SECONDS)
            await asyncio.sleep(_COALESCING_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._beat_due - time.monotonic()):
                    await self._wanted.wait()
            self._wanted.clear()

    async def _beat(self) -> None:
        began = time.monotonic()
        self._beat_due = began + _BEAT_SECONDS
        others = await self._roster.renew() if began < self._leased_until else None
        if others is None:
            others = await self._roster.enrol()
            self._queue_behind_others()
        self._leased_until = began + LEASE_SECONDS
        if others != self._others:
            log_event("cluster_changed", servers=len(others) + 1)
            self._others, self._beats = others, 0
            self._to_ask.update(self.tables.by_id)
        if self._beats % _BEATS_BETWEEN_SEARCHES == 0:
            await self._exchange()
            await self.tables.adopt(await self._roster.orphans())
        self._beats += 1
        self._poll()

    def _queue_behind_others(self) -> None:
        """After a lapse, another server may have taken this one's tables over."""
        self._running.clear()
        for table in self.tables.by_id.values():
            table.here.since = time.time()
        self._to_tell.update(self.tables.by_id)
        self._to_ask.update(self.tables.by_id)

    def _poll(self) -> None:
        """Look for what a lost hint would have said, a share of the tables at a time."""
        self._to_poll = self._to_poll or list(self.tables.by_id)
        for game_id in self._to_poll[-_POLLED_EACH_BEAT:]:
            if table := self.tables.by_id.get(game_id):
                self._to_ask.add(game_id)
                if game_id not in self._in_step:
                    self._catch_up(table)
        del self._to_poll[-_POLLED_EACH_BEAT:]
        self._in_step.clear()

    async def _exchange(self) -> None:
        heads, self._heads = self._heads, {}
        told, self._to_tell = self._to_tell, set()
        asked, self._to_ask = self._to_ask, set()
        held = self.tables.by_id
        if told:
            for game_id in told - held.keys():
                self._running.pop(game_id, None)
            await self._roster.tell({i: held[i].presence() if i in held else None for i in told})
        if self._others and (heads or told):
            await self._roster.hint(heads, told)
        if asked:
            await self._compare_with_others(asked)

    async def _compare_with_others(self, game_ids: Iterable[str]) -> None:
        tables = [self.tables.by_id[i] for i in game_ids if i in self.tables.by_id]
        presence = await self._roster.ask([table.id for table in tables])
        for table in tables:
            if self.tables.by_id.get(table.id) is not table:
                continue
            others = presence.get(table.id, {})
            news = others != table.elsewhere
            table.hear_from(others)
            runs = all((table.here.since, self._id) < (o.since, i) for i, o in others.items())
            takes_over = runs and not self._running.get(table.id)
            self._running[table.id] = runs
            if takes_over and not table.log.game.ending:
                table.restart_clock()
            if takes_over or news:
                self._catch_up(table)
            if news:
                # A server that has only now come to the table has had no hint of it.
                self._hint_at(table)
            self.tables.review(table)

    def _hear(self, hint: Hint) -> None:
        if hint.server not in self._others or hint.leaving:
            self._beat_due = 0
            self._wanted.set()
        held = self.tables.by_id
        for game_id, seq in hint.heads.items():
            if (table := held.get(game_id)) and table.log.game.seq < seq:
                self._catch_up(table)
        if news := held.keys() & hint.presence:
            self._to_ask |= news
            self._wanted.set()

    def _catch_up(self, table: Table) -> None:
        if not table.log.game.ending:
            table.behind = True
            self.tables.writer.wake(table)
