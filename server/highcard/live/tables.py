"""The tables in this server's memory: opening them, finding them, and letting them go."""

import logging
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Final

from highcard.errors import CorruptGame, Refusal, StorageFailed, UnknownGame
from highcard.live.addresses import Address
from highcard.live.frames import error_of, frame
from highcard.live.limits import Limits
from highcard.live.logs import log_event
from highcard.live.metrics import Metrics
from highcard.live.peers import Peers
from highcard.live.table import Table
from highcard.live.writer import Writer
from highcard.protocol.messages import ErrorPush
from highcard.record.log import Log
from highcard.record.recorder import Recorder, game_id_from
from highcard.record.signing import Signer
from highcard.rules.commands import Join, Settings
from highcard.store.derived import derive
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.system.clock import timestamp
from highcard.system.ids import new_dealer, new_game_id

_ADOPTED_AT_ONCE: Final = 100


class Tables:
    def __init__(
        self, store: Store, signer: Signer, limits: Limits, metrics: Metrics, peers: Peers
    ) -> None:
        self.by_id: dict[str, Table] = {}
        self.unfinished: set[Table] = set()
        self.writer = Writer(store, signer, limits, metrics, peers, self)
        self._store = store
        self._signer = signer
        self._limits = limits
        self._metrics = metrics
        self._peers = peers
        self._being_created = 0
        self.damaged: set[str] = set()

    @asynccontextmanager
    async def holding(self, game_id: str) -> AsyncIterator[Table]:
        """Give a game's table, up to date, and keep it in memory meanwhile."""
        known = self.by_id.get(game_id)
        table = known or self._reopen(await self._store.history(game_id))
        table.holds += 1
        try:
            if known and self._peers.shared and not table.log.game.ending:
                await self.writer.ask(table, lambda draft: None)
            yield table
        finally:
            self.release(table)

    async def create(
        self,
        settings: Settings,
        bots: Sequence[Join],
        creator: Address | None = None,
        request: bytes | None = None,
    ) -> tuple[str, str]:
        """Return the new game's id and commitment. The same request gets the same game."""
        game_id = game_id_from(self._signer.derive(request)) if request else new_game_id()
        if request and (earlier := await self._commitment_of(game_id)):
            return game_id, earlier
        at, dealer = timestamp(), new_dealer()
        recorder = Recorder.create(game_id, settings, at, dealer)
        for bot in bots:
            recorder.run(bot, at)
        log, secrets = Log(recorder.game, recorder.entries), {1: dealer.secret}
        self._check_room(creator)
        self._reserve(creator, 1)
        try:
            stored = await self.writer.store_new(StoredGame(log.raw(), derive(log), secrets))
        finally:
            self._reserve(creator, -1)
        if stored:
            table = self._open(log, secrets, created=True)
            if creator and table in self.unfinished:
                table.creator = creator
                creator.tables += 1
            return game_id, log.game.created.commitment
        if earlier := await self._commitment_of(game_id):
            return game_id, earlier
        raise StorageFailed("it refuses the new game")

    async def adopt(self, game_ids: Iterable[str]) -> None:
        """Take up unfinished games from the store."""
        wanted = list(set(game_ids) - self.by_id.keys() - self.damaged)
        for start in range(0, len(wanted), _ADOPTED_AT_ONCE):
            games = await self._store.fetch(wanted[start : start + _ADOPTED_AT_ONCE])
            for game in games.values():
                with suppress(CorruptGame):
                    self.review(self._reopen(game))

    def release(self, table: Table) -> None:
        table.holds -= 1
        self.review(table)

    def review(self, table: Table) -> None:
        """Let a table go if nothing needs it any longer."""
        game = table.log.game
        if game.ending and table in self.unfinished:
            self._retire(table)
            self._metrics.games_ended.labels(game.status).inc()
            log_event("game_ended", game=_loggable(table), status=game.status)
        in_use = table.holds or table.audience
        if not in_use and (game.ending or self._peers.is_run_elsewhere(table)):
            self._forget(table)

    def condemn(self, table: Table, refusal: Refusal) -> None:
        self._report_damage(table.id, refusal)
        table.audience.announce(frame(ErrorPush(table.id, error_of(refusal))))
        for follower in table.audience.everyone():
            table.audience.remove(follower)
        self._forget(table)

    def restart_clocks(self) -> None:
        for table in list(self.unfinished):
            if table.log.game.created.clock_ms and self._peers.runs(table):
                table.restart_clock()

    async def _commitment_of(self, game_id: str) -> str | None:
        try:
            async with self.holding(game_id) as table:
                return table.log.game.created.commitment
        except UnknownGame:
            return None

    def _check_room(self, creator: Address | None) -> None:
        limits = self._limits
        if len(self.unfinished) + self._being_created >= limits.tables:
            raise limits.reached("busy", "tables", "the server has too many unfinished tables")
        free = self._store.database.free_bytes()
        if free is not None and free < limits.free_disk_bytes:
            raise limits.reached("busy", "free_disk_bytes", "the server's disk is nearly full")
        if creator and creator.tables >= limits.address_tables:
            what = "your address has too many unfinished tables"
            raise limits.reached("rate_limited", "address_tables", what)
        if creator and (wait := creator.new_tables.spend()):
            what = "your address creates tables too fast"
            raise limits.reached("rate_limited", "address_tables_per_minute", what, wait)

    def _reserve(self, creator: Address | None, count: int) -> None:
        self._being_created += count
        if creator:
            creator.tables += count

    def _reopen(self, game: StoredGame) -> Table:
        try:
            return self._open(Log.read(game.raw), game.secrets, created=False)
        except CorruptGame as damage:
            self._report_damage(game.raw.game_id, damage)
            raise

    def _open(self, log: Log, secrets: Mapping[int, str], *, created: bool) -> Table:
        if log.game.id in self.by_id:
            return self.by_id[log.game.id]
        table = Table(log, secrets, self._signer, self._limits, self._peers.changed)
        self.by_id[table.id] = table
        self.damaged.discard(table.id)
        if not log.game.ending:
            self.unfinished.add(table)
            self._peers.opened(table, created=created)
            self.writer.wake(table)
        return table

    def _retire(self, table: Table) -> None:
        self.unfinished.discard(table)
        table.alarm.cancel()
        if table.creator:
            table.creator.tables -= 1
            table.creator = None

    def _forget(self, table: Table) -> None:
        self._retire(table)
        if self.by_id.get(table.id) is table:
            del self.by_id[table.id]
            self._peers.changed(table)

    def _report_damage(self, game_id: str, refusal: Refusal) -> None:
        if game_id not in self.damaged:
            self.damaged.add(game_id)
            log_event("corrupt_game", logging.ERROR, game=game_id, cause=refusal.message)


def _loggable(table: Table) -> str:
    # An unlisted game's id is the way in to it.
    return "unlisted" if table.log.game.created.unlisted else table.id
