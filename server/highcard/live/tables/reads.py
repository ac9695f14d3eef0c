"""Reading one game. An ended one comes from the store, with no table and off the writer's path."""

from typing import Final

from highcard.errors import Refusal
from highcard.game.state import GameLog
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.registry import Registry
from highcard.live.tables.tables import Tables
from highcard.protocol.masks import Masks
from highcard.protocol.summary import Summary, summarize
from highcard.rulesets.formats import format_of, read_game
from highcard.store.reservations import Reservation, reservations_of
from highcard.store.store import Store

_EVENTS_A_SLICE: Final = 100


class Reads:
    def __init__(self, tables: Tables, registry: Registry, store: Store, pacer: Pacer) -> None:
        self._tables = tables
        self._registry = registry
        self._store = store
        self._pacer = pacer

    @property
    def masks(self) -> Masks:
        return self._store.masks

    async def log(self, game_id: str) -> GameLog:
        """Return a game's log. That of a running game may grow at any later `await`."""
        await self._pacer.turn()
        if self._runs_here(game_id):
            async with self._tables.holding(game_id) as table:
                return table.log
        async with self._pacer.reading():
            game = await self._store.history(game_id)
        log = read_game(game.raw)
        await self._pacer.turn()
        return log

    async def summary(self, game_id: str) -> Summary:
        if not self._runs_here(game_id):
            async with self._pacer.reading():
                stored = await self._store.summary(game_id)
            if stored and stored.ended_at:
                return stored
        return self.masks.over(summarize(await self.log(game_id), live=True))

    async def reservation(self, game_id: str) -> Reservation | None:
        if table := self._registry.by_id.get(game_id):
            return table.reservation
        async with self._pacer.reading():
            return (await reservations_of(self._store.database, [game_id])).get(game_id)

    async def transcript(self, game_id: str) -> str:
        log = await self.log(game_id)
        if not (log.state.ending or log.state.created.open):
            raise Refusal("not_finished", f"game {game_id} has hidden hands, and has not ended")
        events, transcriber, parts = log.events(), format_of(log.state.created).transcriber(), []
        for start in range(0, len(events), _EVENTS_A_SLICE):
            await self._pacer.turn()
            parts.append(transcriber.feed(self.masks.over(events[start : start + _EVENTS_A_SLICE])))
        return "".join(parts)

    def _runs_here(self, game_id: str) -> bool:
        return self._registry.by_id.get(game_id) in self._registry.unfinished
