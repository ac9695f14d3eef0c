"""The one writer. It takes whatever queued up during the last commit, and commits it as one."""

import asyncio
import logging
from time import monotonic
from typing import Final

from highcard.errors import CorruptGame, Refusal, StorageFailed
from highcard.live.monitoring.health import Health
from highcard.live.monitoring.logs import log_bug, log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.live.sending.outbox import Outboxes
from highcard.live.tables.catching_up import CatchingUp
from highcard.live.tables.command_queue import Batch, CommandQueue
from highcard.live.tables.peers import Peers
from highcard.live.tables.pending_commit import PendingCommit, QueuedCommand
from highcard.live.tables.registry import Registry
from highcard.live.tables.share import Share
from highcard.live.tables.table import Table
from highcard.live.tables.timer import Timer
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.streams.signing import Signer
from highcard.system.clock import timestamp

_DECIDING_SECONDS: Final = 0.02
# After this much of a round, a table's bots get one play each time that it comes up.
_THINKING_SECONDS: Final = 0.005
# A commit costs as much CPU as about ten plays, whatever it holds. So after a round of this many
# tables the next one gathers commands for a moment. A quiet server never waits.
_BUSY_TABLES: Final = 6
_GATHERING_SECONDS: Final = 0.008
_STALL_SECONDS: Final = 1
_RETRY_SECONDS: Final = 0.25


class CommitLoop:
    def __init__(
        self,
        queue: CommandQueue,
        registry: Registry,
        store: Store,
        signer: Signer,
        peers: Peers,
        outboxes: Outboxes,
        health: Health,
        metrics: Metrics,
    ) -> None:
        self._queue = queue
        self._registry = registry
        self._store = store
        self._signer = signer
        self._peers = peers
        self._health = health
        self._metrics = metrics
        self._outboxes = outboxes
        self._catching_up = CatchingUp(store, registry, queue, metrics)
        # Tables that have gained events in this round.
        self._advanced: dict[Table, None] = {}
        self._lost_last_time: set[Table] = set()
        self._unattended_share = Share()
        self._rested = Timer()

    async def run(self) -> None:
        """Return once the queue has stopped and every command in it is answered."""
        queue = self._queue
        while not queue.is_stopping or queue.waiting_commands:
            if queue or self._is_unattended_turn(others_wait=False):
                gathered = monotonic() + _GATHERING_SECONDS if len(queue) >= _BUSY_TABLES else 0
                await self.run_round()
                await asyncio.sleep(gathered - monotonic())
                continue
            if queue.has_unattended:
                self._rested.fire_by(self._unattended_share.rests_until, queue.arrived.set)
            await queue.arrived.wait()
            queue.arrived.clear()

    async def run_round(self) -> None:
        batch, new_games = self._queue.take()
        taken = set(batch)
        try:
            await self._catch_up(batch)
            pendings = self._decide(batch)
            if self._is_unattended_turn(others_wait=bool(pendings or new_games)):
                pendings += self._decide_unattended(batch, taken)
            lost = await self._commit(pendings, [game for game, _ in new_games])
        except StorageFailed as failure:
            for _, stored in new_games:
                stored.set_exception(failure)
            await self._fail(batch, failure)
        else:
            for game, stored in new_games:
                stored.set_result(game.raw.id not in lost)
            for pending in pendings:
                self._conclude(pending, lost=pending.table.id in lost)
        self._queue.answered(len(new_games))
        self._publish()
        for table in taken:
            self._registry.unpin(table)

    def _publish(self) -> None:
        """Take one step at a time for all tables, which is quicker than one table at a time."""
        advanced = [table.pushes for table in self._advanced if not table.failure]
        self._advanced.clear()
        for pushes in advanced:
            pushes.sign()
        for pushes in advanced:
            pushes.tell_players()
        self._outboxes.flush()
        for pushes in advanced:
            pushes.tell_spectators(self._queue.all_answered)

    async def _catch_up(self, batch: Batch) -> None:
        behind = self._queue.take_behind(batch)
        self._lost_last_time.difference_update(table for table in behind if table.failure)
        behind = [table for table in behind if not table.failure]
        if not behind:
            return
        for table in behind:
            for command in batch[table]:
                command.saw_latest = True
        self._advanced |= dict.fromkeys(await self._catching_up.read(behind))
        for table in self._lost_last_time.intersection(behind):
            self._lost_last_time.remove(table)
            if not (table in self._advanced or table.failure):
                self._refuse(batch.pop(table), StorageFailed("it refuses this game's events"))
                table.restart_clock()
                self._set_timer(table, monotonic() + _STALL_SECONDS)

    def _decide(self, batch: Batch) -> list[PendingCommit]:
        """Decide each table's events. Tables that are dealt with here leave the batch."""
        pendings, at, now = [], timestamp(), monotonic()
        for table, commands in list(batch.items()):
            if monotonic() - now > _DECIDING_SECONDS:
                self._queue.put_back(table, batch.pop(table))
            elif pending := self._decide_table(table, commands, at, now, now + _THINKING_SECONDS):
                pendings.append(pending)
            else:
                del batch[table]
        return pendings

    def _is_unattended_turn(self, *, others_wait: bool) -> bool:
        queue = self._queue
        return (
            queue.has_unattended
            and not queue.is_stopping
            and self._unattended_share.is_due(others_wait=others_wait)
        )

    def _decide_unattended(self, batch: Batch, taken: set[Table]) -> list[PendingCommit]:
        """Play at the tables that no person waits for, for one slice of their share."""
        pendings, at, now = [], timestamp(), monotonic()
        stop_at = now + Share.SLICE_SECONDS
        while monotonic() < stop_at and (table := self._queue.take_unattended()):
            if table not in taken:
                self._registry.pin(table)
                taken.add(table)
                if pending := self._decide_table(table, [], at, now, stop_at, unattended=True):
                    batch[table] = []
                    pendings.append(pending)
        self._unattended_share.used(monotonic() - now)
        return pendings

    def _decide_table(
        self,
        table: Table,
        commands: list[QueuedCommand],
        at: str,
        now: float,
        stop_at: float,
        *,
        unattended: bool = False,
    ) -> PendingCommit | None:
        """Return what the table has to store. If that is nothing, deal with its commands."""
        if table.failure:
            self._refuse(commands, table.failure)
            return None
        runs = self._peers.runs(table.id) and not self._queue.is_stopping
        if not commands and runs:
            game, clock = table.log.state, table.clock
            is_due = clock.next_duty(game).due <= now
            runs = (is_due and (unattended or not clock.is_unattended(game))) or bool(
                table.referee.take_up(game)
            )
        if commands or runs:
            pending = PendingCommit(table, commands, at)
            try:
                # Players go first: a play that was waiting beats the clock.
                pending.decide_commands()
                if runs:
                    pending.do_duties(now, stop_at)
            except Exception:
                log_bug("table_failed", game=table.id)
                damage = CorruptGame(table.id, "it cannot be played on")
                self._refuse(commands, damage)
                self._registry.discard(table, damage)
                return None
            if pending.recorder.entries:
                return pending
        # With no append, no key has shown that these were decided on the latest events.
        if all(command.saw_latest for command in commands):
            self._answer(commands)
            self._set_timer(table)
        else:
            self._decide_again(table, commands)
        return None

    async def _commit(
        self, pendings: list[PendingCommit], new_games: list[StoredStream]
    ) -> set[str]:
        changes = [pending.change(self._signer) for pending in pendings] + new_games
        if not changes:
            return set()
        began = monotonic()
        lost = await self._store.append(changes)
        seconds = monotonic() - began
        stored = [change.raw for change in changes if change.raw.id not in lost]
        self._metrics.events.inc(sum([len(raw.rows) for raw in stored]))
        self._metrics.commit_seconds.observe(seconds)
        if seconds > _STALL_SECONDS:
            log_event("storage_stalled", logging.WARNING, seconds=round(seconds, 3))
            self._registry.restart_clocks()
        return lost

    def _conclude(self, pending: PendingCommit, *, lost: bool) -> None:
        table = pending.table
        if lost:
            self._metrics.races_lost.inc()
            self._lost_last_time.add(table)
            self._decide_again(table, pending.commands)
            return
        self._answer(pending.commands)
        pending.apply()
        self._advanced[table] = None
        self._peers.appended(table.id, table.log.state.seq)
        self._set_timer(table)

    def _decide_again(self, table: Table, commands: list[QueuedCommand]) -> None:
        self._queue.put_back(table, commands)
        self._queue.catch_up(table)

    async def _fail(self, batch: Batch, failure: StorageFailed) -> None:
        self._health.storage_failed(failure)
        self._metrics.storage_failures.inc()
        for table, commands in batch.items():
            self._refuse(commands, failure)
            # The commit may have landed all the same.
            self._queue.catch_up(table)
        await asyncio.sleep(_RETRY_SECONDS)
        self._registry.restart_clocks()

    def _refuse(self, commands: list[QueuedCommand], refusal: Refusal) -> None:
        for command in commands:
            command.refusal = refusal
        self._answer(commands)

    def _answer(self, commands: list[QueuedCommand]) -> None:
        for command in commands:
            command.answer()
        self._queue.answered(len(commands))

    def _set_timer(self, table: Table, not_before: float = 0) -> None:
        game = table.log.state
        if game.ending or not self._peers.runs(table.id):
            self._queue.cancel_timer(table.id)
        else:
            self._queue.wake_at(table, max(not_before, table.clock.next_duty(game).due))
