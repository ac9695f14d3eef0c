"""The tables in this server's memory: opening them, keeping them, and letting them go."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

from highcard.errors import CorruptGame, Refusal
from highcard.game.state import GameLog
from highcard.live.limits import Limits
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.peers import Peers
from highcard.live.tables.table import Table
from highcard.rulesets.catalog import Catalog
from highcard.rulesets.formats import read_game
from highcard.store.reservations import Reservation, reservations_of
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.streams.signing import Signer


class Registry:
    def __init__(
        self,
        store: Store,
        signer: Signer,
        rulesets: Catalog,
        limits: Limits,
        metrics: Metrics,
        peers: Peers,
    ) -> None:
        self._store = store
        self._signer = signer
        self.rulesets = rulesets
        self._limits = limits
        self._metrics = metrics
        self._peers = peers
        self._tables: dict[str, Table] = {}
        self._unfinished: set[Table] = set()
        # Ended tables that are still followed, oldest first, with their number of events.
        self._ended: dict[Table, int] = {}
        self._ended_events = 0
        # Requests under way, which keep a table in memory as followers do.
        self._pins: dict[Table, int] = {}
        self._damaged: set[str] = set()
        self._end_listeners: list[Callable[[GameLog], object]] = []
        self.by_id: Mapping[str, Table] = self._tables
        self.unfinished: Collection[Table] = self._unfinished
        self.damaged: Collection[str] = self._damaged

    def on_end(self, listener: Callable[[GameLog], object]) -> None:
        self._end_listeners.append(listener)

    def open(
        self,
        log: GameLog,
        secrets: Mapping[int, str],
        reservation: Reservation | None,
        *,
        created: bool,
    ) -> Table:
        """Return the game's table. The caller is to wake it, which also reviews it."""
        if log.state.id in self._tables:
            return self._tables[log.state.id]
        table = Table(
            log, secrets, reservation, self._signer, self.rulesets, self._limits, self._peers
        )
        self._tables[table.id] = table
        self._damaged.discard(table.id)
        if not log.state.ending:
            self._unfinished.add(table)
            self._peers.opened(table.id, created=created)
            # In a cluster another server may be running the clock.
            if not (created or self._peers.shared):
                table.restart_clock()
        return table

    def reopen(self, game: StoredStream, reservation: Reservation | None) -> Table:
        try:
            return self.open(read_game(game.raw), game.secrets, reservation, created=False)
        except CorruptGame as damage:
            self._report_damage(game.raw.id, damage)
            raise

    async def load(self, game_ids: Iterable[str]) -> list[Table]:
        """Open those of these games that the store holds, and that are not damaged."""
        games = await self._store.fetch(game_ids)
        reservations = await reservations_of(self._store.database, list(games))
        tables = []
        for game_id, game in games.items():
            with suppress(CorruptGame):
                tables.append(self.reopen(game, reservations.get(game_id)))
        return tables

    def pin(self, table: Table) -> None:
        self._pins[table] = self._pins.get(table, 0) + 1

    def unpin(self, table: Table) -> None:
        if pins := self._pins.pop(table) - 1:
            self._pins[table] = pins
        self.review(table)

    def review(self, table: Table) -> None:
        """Note that a table has ended, and let it go if nothing needs it any longer."""
        ending = table.log.state.ending
        if ending and table in self._unfinished:
            self._retire(table)
        if table.attendance.seated or table.attendance.spectators:
            if ending and table not in self._ended:
                self._keep_ended(table)
        elif table not in self._pins and (ending or self._peers.is_run_elsewhere(table.id)):
            self._forget(table)

    def discard(self, table: Table, failure: Refusal) -> None:
        """Drop a table whatever still uses it, and tell its followers why."""
        if isinstance(failure, CorruptGame):
            self._report_damage(table.id, failure)
        table.fail(failure)
        self._forget(table)

    def restart_clocks(self) -> None:
        for table in self._unfinished:
            if table.log.state.created.clock_ms and self._peers.runs(table.id):
                table.restart_clock()

    def _retire(self, table: Table) -> None:
        game = table.log.state
        self._unfinished.remove(table)
        self._metrics.games_ended.labels(game.status).inc()
        log_event("game_ended", game=loggable_id(table), status=game.status)
        never_started = table.reservation if game.turn == 0 else None
        if never_started and (earlier := self._tables.get(never_started.scope)):
            earlier.withdraw_rematch(table.id)
        for listener in self._end_listeners:
            listener(table.log)

    def _keep_ended(self, table: Table) -> None:
        self._ended[table] = table.log.state.seq
        self._ended_events += table.log.state.seq
        while self._ended_events > self._limits.ended_game_events:
            oldest = next(iter(self._ended))
            if oldest is table:
                return
            self._ended_events -= self._ended.pop(oldest)
            oldest.dismiss_everyone()
            self.review(oldest)

    def _forget(self, table: Table) -> None:
        self._unfinished.discard(table)
        self._ended_events -= self._ended.pop(table, 0)
        table.pushes.stop()
        if self._tables.get(table.id) is table:
            del self._tables[table.id]
            self._peers.changed(table.id)

    def _report_damage(self, game_id: str, damage: Refusal) -> None:
        if game_id not in self._damaged:
            self._damaged.add(game_id)
            log_event("corrupt_game", logging.ERROR, game=game_id, cause=damage.message)


def loggable_id(table: Table) -> str:
    # An unlisted game's id is the way in to it.
    return "unlisted" if table.log.state.created.unlisted else table.id
