"""Bringing tables into line with the store, which may be ahead of them or, after a loss, behind."""

import logging
from collections.abc import Sequence

from highcard.errors import CorruptGame, Refusal
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.registry import Registry, loggable_id
from highcard.live.tables.table import Table
from highcard.store.store import Store


class CatchingUp:
    def __init__(
        self, store: Store, registry: Registry, queue: CommandQueue, metrics: Metrics
    ) -> None:
        self._store = store
        self._registry = registry
        self._queue = queue
        self._rewound = metrics.counter("games_rewound", "Tables found ahead of the database")

    async def read(self, tables: Sequence[Table]) -> list[Table]:
        """Return the tables that have gained events. One that cannot go on is discarded."""
        # From each table's own last event on, which shows whether the store still has it.
        tails = await self._store.tails({table.id: table.log.state.seq - 1 for table in tables})
        kept, ahead = [], []
        for table in tables:
            tail, last = tails.get(table.id), table.log.entries[-1]
            if tail and (last.event.seq, last.body, last.hash) in tail.raw.rows[:1]:
                kept.append((table, tail))
            else:
                ahead.append(table)
        if ahead:
            await self._reload(ahead)
        advanced = []
        for table, tail in kept:
            try:
                if new_rows := tail.raw.rows[1:]:
                    table.absorb(new_rows, tail.raw.seal, tail.secrets)
                    advanced.append(table)
            except CorruptGame as damage:
                self._registry.discard(table, damage)
        return advanced

    async def _reload(self, tables: list[Table]) -> None:
        for table in tables:
            seq = table.log.state.seq
            log_event("game_rewound", logging.ERROR, game=loggable_id(table), had_events=seq)
            self._rewound.inc()
            cause = f"the server's database has lost or changed some of the game's {seq} events"
            self._registry.discard(table, Refusal("rewound", f"{cause}; join or watch it afresh"))
        for reloaded in await self._registry.load([table.id for table in tables]):
            self._queue.wake(reloaded)
