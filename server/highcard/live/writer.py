"""The single writer. It takes whatever queued up during the last commit, and commits it as one."""

import asyncio
import logging
import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from time import monotonic
from typing import Any, Final, Protocol, TypeVar

from highcard.errors import CorruptGame, Refusal, StorageFailed
from highcard.live.draft import Draft, Order
from highcard.live.limits import Limits
from highcard.live.logs import log_bug, log_event
from highcard.live.metrics import Metrics
from highcard.live.peers import Peers
from highcard.live.table import Table
from highcard.record.signing import Signer
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.system.clock import timestamp

_T = TypeVar("_T")

_TABLES_A_ROUND: Final = 1000
_DECIDING_SECONDS: Final = 0.02
_STALL_SECONDS: Final = 1
_RETRY_SECONDS: Final = 0.25


class Keeper(Protocol):
    """Whoever holds the tables in memory."""

    def release(self, table: Table) -> None: ...
    def condemn(self, table: Table, refusal: Refusal) -> None: ...
    def restart_clocks(self) -> None: ...


class Writer:
    def __init__(
        self,
        store: Store,
        signer: Signer,
        limits: Limits,
        metrics: Metrics,
        peers: Peers,
        keeper: Keeper,
    ) -> None:
        self.waiting_commands = 0
        self.failed_at = -math.inf
        self._store = store
        self._signer = signer
        self._limits = limits
        self._metrics = metrics
        self._peers = peers
        self._keeper = keeper
        self._queue: dict[Table, list[Order]] = {}
        self._new_games: list[tuple[StoredGame, asyncio.Future[bool]]] = []
        self._lost_last_time: set[Table] = set()
        self._wanted = asyncio.Event()
        self._stopping = False

    def submit(self, table: Table, order: Order) -> None:
        self._admit()
        order.saw_latest = not self._peers.shared
        self.wake(table).append(order)

    async def ask(self, table: Table, decide: Callable[[Draft], _T]) -> _T:
        """Submit an order, and wait until its outcome is stored."""
        settled: asyncio.Future[_T | Refusal] = asyncio.get_running_loop().create_future()
        self.submit(table, Order(decide, settled.set_result))
        outcome = await asyncio.shield(settled)
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    async def store_new(self, game: StoredGame) -> bool:
        """Store a game's first events. Return False if its id is taken."""
        self._admit()
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._new_games.append((game, stored))
        self._wanted.set()
        return await asyncio.shield(stored)

    def wake(self, table: Table) -> list[Order]:
        """Look at the table in the next round, and return its queue of orders."""
        if table not in self._queue:
            table.holds += 1
            self._queue[table] = []
            self._wanted.set()
        return self._queue[table]

    def stop(self) -> None:
        """Refuse new commands, and let `run` return once the waiting ones are answered."""
        self._stopping = True
        self._wanted.set()

    async def run(self) -> None:
        while not self._stopping or self.waiting_commands:
            if self._queue or self._new_games:
                await self._round()
                await asyncio.sleep(0)
            else:
                await self._wanted.wait()
                self._wanted.clear()

    def _admit(self) -> None:
        if self._stopping:
            raise Refusal("busy", "the server is shutting down", retry_after=1)
        if self.waiting_commands >= self._limits.waiting_commands:
            raise self._limits.reached("busy", "waiting_commands", "the server is behind", 0.5)
        self.waiting_commands += 1

    async def _round(self) -> None:
        batch = {table: self._queue.pop(table) for table in [*islice(self._queue, _TABLES_A_ROUND)]}
        tables = list(batch)
        new_games, self._new_games = self._new_games, []
        self.waiting_commands -= len(new_games)
        try:
            await self._catch_up(batch)
            drafts = self._decide(batch)
            lost = await self._commit(drafts, [game for game, _ in new_games])
        except StorageFailed as failure:
            for _, stored in new_games:
                stored.set_exception(failure)
            await self._fail(batch, failure)
        else:
            for game, stored in new_games:
                stored.set_result(game.raw.game_id not in lost)
            for draft in drafts:
                self._conclude(draft, lost=draft.table.id in lost)
        for table in tables:
            table.publish()
            self._keeper.release(table)

    async def _catch_up(self, batch: dict[Table, list[Order]]) -> None:
        behind = [table for table in batch if table.behind]
        if not behind:
            return
        for table in behind:
            table.behind = False
            for order in batch[table]:
                order.saw_latest = True
        tails = await self._store.tails({table.id: table.log.game.seq for table in behind})
        for table in behind:
            lost_last_time = table in self._lost_last_time
            self._lost_last_time.discard(table)
            try:
                if table.id in tails:
                    table.absorb(tails[table.id])
                elif lost_last_time:
                    self._refuse(batch.pop(table), StorageFailed("it refuses this game's events"))
                    table.restart_clock()
                    self._set_alarm(table, monotonic() + _STALL_SECONDS)
            except CorruptGame as damage:
                self._refuse(batch.pop(table), damage)
                self._keeper.condemn(table, damage)

    def _decide(self, batch: dict[Table, list[Order]]) -> list[Draft]:
        """Draft each table's events. Tables that are dealt with here leave the batch."""
        drafts, at, now = [], timestamp(), monotonic()
        for table, orders in list(batch.items()):
            if monotonic() - now > _DECIDING_SECONDS:
                self.wake(table)[:0] = batch.pop(table)
                continue
            runs = self._peers.runs(table) and not self._stopping
            if not (orders or (runs and table.clock.next_duty(table.log.game).due <= now)):
                self._conclude_unchanged(table, batch.pop(table))
                continue
            draft = Draft(table, orders, at)
            try:
                # Players go first: a play that was waiting beats the clock.
                draft.decide_orders()
                if runs:
                    draft.do_duties(now)
            except Exception:
                log_bug("table_failed", game=table.id)
                damage = CorruptGame(table.id, "it cannot be played on")
                self._refuse(batch.pop(table), damage)
                self._keeper.condemn(table, damage)
                continue
            if draft.recorder.entries:
                drafts.append(draft)
            else:
                self._conclude_unchanged(table, batch.pop(table))
        return drafts

    async def _commit(self, drafts: list[Draft], new_games: list[StoredGame]) -> set[str]:
        changes = [draft.change(self._signer) for draft in drafts] + new_games
        if not changes:
            return set()
        began = monotonic()
        lost = await self._store.append(changes)
        seconds = monotonic() - began
        stored = [change.raw for change in changes if change.raw.game_id not in lost]
        self._metrics.events.inc(sum([len(raw.rows) for raw in stored]))
        self._metrics.commit_seconds.observe(seconds)
        if seconds > _STALL_SECONDS:
            log_event("storage_stalled", logging.WARNING, seconds=round(seconds, 3))
            self._keeper.restart_clocks()
        return lost

    def _conclude(self, draft: Draft, *, lost: bool) -> None:
        table = draft.table
        if lost:
            self._metrics.races_lost.inc()
            self._lost_last_time.add(table)
            self._decide_again(table, draft.orders)
            return
        for order in draft.orders:
            self._settle(order, order.outcome)
        draft.apply()
        self._peers.appended(table)
        self._set_alarm(table)

    def _conclude_unchanged(self, table: Table, orders: list[Order]) -> None:
        # With no append, no key has shown that these were decided on the latest events.
        if all(order.saw_latest for order in orders):
            for order in orders:
                self._settle(order, order.outcome)
            self._set_alarm(table)
        else:
            self._decide_again(table, orders)

    def _decide_again(self, table: Table, orders: list[Order]) -> None:
        table.behind = True
        self.wake(table)[:0] = orders

    async def _fail(self, batch: dict[Table, list[Order]], failure: StorageFailed) -> None:
        log_event("storage_failed", logging.ERROR, cause=failure.cause)
        self._metrics.storage_failures.inc()
        self.failed_at = monotonic()
        for table, orders in batch.items():
            self._refuse(orders, failure)
            # The commit may have landed all the same.
            self._decide_again(table, [])
        await asyncio.sleep(_RETRY_SECONDS)
        self._keeper.restart_clocks()

    def _refuse(self, orders: Iterable[Order], refusal: Refusal) -> None:
        for order in orders:
            self._settle(order, refusal)

    def _settle(self, order: Order, outcome: Any) -> None:
        self.waiting_commands -= 1
        order.settle(outcome)

    def _set_alarm(self, table: Table, not_before: float = 0) -> None:
        if self._peers.runs(table):
            # An alarm that rings early only sets itself again, which is cheaper than one a turn.
            due = max(not_before, table.clock.next_duty(table.log.game).due)
            table.alarm.ring_by(due, partial(self.wake, table))
