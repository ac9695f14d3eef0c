"""Creating tables, finding them, and taking them up from the store."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Final

from highcard.errors import StorageFailed, UnknownGame
from highcard.game.commands import Join, Settings
from highcard.game.referee import RulesFailed
from highcard.game.state import GameLog
from highcard.live.admission.addresses import Address
from highcard.live.tables.command_queue import CommandQueue
from highcard.live.tables.commands import AbortIfWaiting, CatchUp
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.peers import Peers
from highcard.live.tables.pending_commit import log_failure
from highcard.live.tables.quota import Quota
from highcard.live.tables.registry import Registry
from highcard.live.tables.table import Table
from highcard.store.list_rows import derive
from highcard.store.reservations import Reservation, reservations_of, reserve
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.streams.log import Log
from highcard.system.clock import timestamp
from highcard.system.ids import new_dealer, new_game_id

_ADOPTED_AT_ONCE: Final = 100
_SWEEPING_SECONDS: Final = 30


class Tables:
    def __init__(
        self,
        registry: Registry,
        queue: CommandQueue,
        store: Store,
        quota: Quota,
        pacer: Pacer,
        peers: Peers,
    ) -> None:
        self._registry = registry
        self._queue = queue
        self._store = store
        self._quota = quota
        self._pacer = pacer
        self._peers = peers
        registry.on_end(lambda log: quota.release(log.state.id))

    def on_end(self, listener: Callable[[GameLog], object]) -> None:
        """Call this with each game that ends while it is in this server's memory."""
        self._registry.on_end(listener)

    @asynccontextmanager
    async def holding(self, game_id: str) -> AsyncIterator[Table]:
        """Give a game's table, up to date, and keep it in memory meanwhile."""
        known = self._registry.by_id.get(game_id)
        table = known or await self._reopen(game_id)
        self._registry.pin(table)
        try:
            if known and self._peers.shared and not table.log.state.ending:
                await self._queue.ask(table, CatchUp())
            yield table
        finally:
            self._registry.unpin(table)

    async def create(
        self,
        settings: Settings,
        bots: Sequence[Join],
        creator: Address | None = None,
        *,
        game_id: str | None = None,
        reservation: Reservation | None = None,
    ) -> tuple[str, str]:
        """Return the new game's id and commitment. If the id is taken, return that game's."""
        if game_id and (earlier := await self._commitment_of(game_id)):
            return game_id, earlier
        game_id, at, dealer = game_id or new_game_id(), timestamp(), new_dealer()
        recorder = self._registry.rulesets.named(settings.ruleset).record(
            game_id, settings, at, dealer
        )
        try:
            for bot in bots:
                recorder.run(bot, at)
        except RulesFailed as failure:
            raise log_failure(failure, recorder.state, failure.reason) from None
        log, secrets = Log(recorder.state, recorder.entries), {1: dealer.secret}
        with self._quota.room_for_one(len(self._registry.unfinished), creator):
            if reservation:
                await reserve(self._store.database, game_id, reservation)
            stored = await self._queue.store_new(StoredStream(log.raw(), derive(log), secrets))
        if stored:
            self._queue.wake(self._registry.open(log, secrets, reservation, created=True))
            if creator:
                self._quota.charge(game_id, creator)
            return game_id, log.state.created.commitment
        if earlier := await self._commitment_of(game_id):
            return game_id, earlier
        raise StorageFailed("it refuses the new game")

    async def abort_if_waiting(self, game_id: str, reason: str) -> None:
        async with self.holding(game_id) as table:
            await self._queue.ask(table, AbortIfWaiting(reason))

    async def adopt(self, game_ids: Iterable[str]) -> None:
        """Take up unfinished games from the store."""
        registry = self._registry
        wanted = [i for i in game_ids if i not in registry.by_id and i not in registry.damaged]
        for start in range(0, len(wanted), _ADOPTED_AT_ONCE):
            for table in await registry.load(wanted[start : start + _ADOPTED_AT_ONCE]):
                self._queue.wake(table)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_SWEEPING_SECONDS)
            with suppress(StorageFailed):
                await self._sweep()

    async def _sweep(self) -> None:
        gone = [game_id for game_id in self._quota.charged if game_id not in self._registry.by_id]
        if self._peers.shared and not gone:
            return
        unfinished = await self._store.unfinished()
        # A table that has passed to another server counts against its creator until it ends.
        for game_id in set(gone).difference(unfinished):
            self._quota.release(game_id)
        if not self._peers.shared:
            # Games that were copied in, or whose first commit landed but seemed to fail.
            await self.adopt(unfinished)

    async def _reopen(self, game_id: str) -> Table:
        game = await self._store.history(game_id)
        reservations = await reservations_of(self._store.database, [game_id])
        if game.raw.seal:
            # An ended game does not stay in memory, so anyone can have it read again and again.
            await self._pacer.turn()
        table = self._registry.reopen(game, reservations.get(game_id))
        if not table.log.state.ending:
            self._queue.wake(table)
        return table

    async def _commitment_of(self, game_id: str) -> str | None:
        try:
            async with self.holding(game_id) as table:
                return table.log.state.created.commitment
        except UnknownGame:
            return None
