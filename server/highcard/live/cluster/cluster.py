"""Keeping this server's tables in step with the other servers'.

Only the key (game, seq) keeps a game right. Leases just spare two servers from racing to
play the same bots, and hints just spare them from waiting for the next poll.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Final

from highcard.errors import StorageFailed
from highcard.live.cluster.peers import ClusterPeers
from highcard.live.cluster.roster import Hint
from highcard.live.monitoring.logs import log_event
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.peers import Peers
from highcard.live.tables.presence import Presence
from highcard.live.tables.registry import Registry
from highcard.live.tables.table import Table
from highcard.live.tables.tables import Tables
from highcard.store.backends.postgres import LEASE_SECONDS

_BEATS_BETWEEN_SEARCHES: Final = 6
_POLLED_EACH_BEAT: Final = 1000
_COALESCING_SECONDS: Final = 0.015


class Cluster:
    def __init__(
        self,
        peers: Peers,
        tables: Tables,
        registry: Registry,
        queue: CommandQueue,
        beat_seconds: float,
    ) -> None:
        assert isinstance(peers, ClusterPeers)
        self._roster = peers.roster
        self._peers = peers
        self._tables = tables
        self._registry = registry
        self._queue = queue
        self._beat_seconds = beat_seconds
        self._beat_due = 0.0
        self._beats = 0
        self._to_poll: list[str] = []

    @asynccontextmanager
    async def joined(self) -> AsyncIterator[None]:
        try:
            await self._beat()
            yield
        finally:
            with suppress(StorageFailed):
                await self._roster.leave()

    async def run(self) -> None:
        peers = self._peers
        while True:
            try:
                if time.monotonic() >= self._beat_due:
                    await self._beat()
                await self._exchange()
            except StorageFailed as failure:
                log_event("cluster_unreachable", logging.WARNING, cause=failure.cause)
                # Whatever was half said is said again when the lease is taken anew.
                peers.leased_until = 0
                self._roster.disconnect()
                await asyncio.sleep(self._beat_seconds)
            await asyncio.sleep(_COALESCING_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._beat_due - time.monotonic()):
                    await peers.wanted.wait()
            peers.wanted.clear()

    async def _beat(self) -> None:
        peers, began = self._peers, time.monotonic()
        self._beat_due = began + self._beat_seconds
        servers = await self._roster.renew() if began < peers.leased_until else None
        if servers is None:
            servers = await self._roster.enrol(self._hear)
            self._start_over()
        peers.leased_until = began + LEASE_SECONDS
        if servers != peers.servers:
            log_event("cluster_changed", servers=len(servers) + 1)
            peers.servers, self._beats = servers, 0
            peers.ask_about(self._registry.by_id)
        if self._beats % _BEATS_BETWEEN_SEARCHES == 0:
            await self._exchange()
            await self._tables.adopt(await self._roster.orphans())
        self._beats += 1
        self._poll()

    def _start_over(self) -> None:
        """After a lapse another server may run these tables, and the database may be another."""
        self._peers.start_over(self._registry.by_id)
        for table in self._registry.by_id.values():
            table.take_up_anew()
            self._queue.catch_up(table)

    def _poll(self) -> None:
        """Look for what a lost hint would have said, a share of the tables at a time."""
        held, in_step = self._registry.by_id, self._peers.take_in_step()
        self._to_poll = self._to_poll or list(held)
        polled = [game_id for game_id in self._to_poll[-_POLLED_EACH_BEAT:] if game_id in held]
        del self._to_poll[-_POLLED_EACH_BEAT:]
        self._peers.ask_about(polled)
        for game_id in set(polled) - in_step:
            self._catch_up(held[game_id])

    async def _exchange(self) -> None:
        heads, told, asked = self._peers.take_news()
        held = self._registry.by_id
        if told:
            for game_id in told - held.keys():
                self._peers.forget(game_id)
            await self._roster.tell({i: held[i].presence() if i in held else None for i in told})
        if self._peers.servers and (heads or told):
            await self._roster.hint(heads, told)
        if asked:
            await self._compare_with_others(asked)

    async def _compare_with_others(self, game_ids: Iterable[str]) -> None:
        held = self._registry.by_id
        tables = [held[game_id] for game_id in game_ids if game_id in held]
        presence = await self._roster.ask([table.id for table in tables])
        for table in tables:
            if held.get(table.id) is table:
                self._compare(table, presence.get(table.id, {}))

    def _compare(self, table: Table, others: dict[str, Presence]) -> None:
        peers, this_server = self._peers, self._roster.server
        heard_before = table.attendance.elsewhere
        is_news = others != heard_before
        if is_news:
            table.hear_from(others)
        runner = _runner_of({**others, this_server: table.presence()})
        before = peers.compared(table.id, runner, is_split=bool(others))
        takes_over = runner == this_server != before
        # A server that lives on, and had no player here, has kept the clock and handed it over.
        last_heard = heard_before.get(before or "")
        has_handed_over = before in peers.servers and last_heard and not last_heard.seated
        was_kept = bool(others) if before is None else before in others or has_handed_over
        if takes_over and not was_kept and not table.log.state.ending:
            table.restart_clock()
        if takes_over or is_news:
            self._catch_up(table)
        if is_news:
            # A server that has only now come to the table has had no hint of it.
            peers.hint_at(table.id, table.log.state.seq)
        self._registry.review(table)

    def _hear(self, hint: Hint) -> None:
        peers, held = self._peers, self._registry.by_id
        if hint.server not in peers.servers or hint.leaving:
            self._beat_due = 0
            peers.wanted.set()
        for game_id, seq in hint.heads.items():
            if (table := held.get(game_id)) and table.log.state.seq < seq:
                self._catch_up(table)
        if news := held.keys() & hint.presence:
            peers.ask_about(news)
            peers.wanted.set()

    def _catch_up(self, table: Table) -> None:
        if not table.log.state.ending:
            self._queue.catch_up(table)


def _runner_of(presence: dict[str, Presence]) -> str:
    """Of the servers with a player at the table, or else of all, the one that came first."""
    return min(presence, key=lambda s: (not presence[s].seated, presence[s].since, s))
