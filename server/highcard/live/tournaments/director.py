"""Keeping every unfinished tournament going, by looking at the store a few times a second."""

import asyncio
import logging
from contextlib import suppress
from typing import Final

from highcard.errors import Refusal, StorageFailed
from highcard.game.state import GameLog
from highcard.live.monitoring.logs import log_bug, log_event
from highcard.live.tournaments.registry import TournamentRegistry
from highcard.live.tournaments.rounds import Rounds, Step
from highcard.live.tournaments.running import RunningTournament
from highcard.live.tournaments.watchers import Watchers
from highcard.store.store import Store
from highcard.store.tournaments import progress, undecided_games
from highcard.tournaments.log import CorruptTournament, UnknownTournament

_BUSY_SECONDS: Final = 0.25
_IDLE_SECONDS: Final = 2
# Changes that come closer together than this share a look.
_LEAST_SECONDS: Final = 0.03
_RETRY_SECONDS: Final = 1


class Director:
    def __init__(
        self, registry: TournamentRegistry, rounds: Rounds, watchers: Watchers, store: Store
    ) -> None:
        self._registry = registry
        self._rounds = rounds
        self._watchers = watchers
        self._store = store
        self._games: set[str] = set()
        self._stepping: set[str] = set()
        self._closed: set[str] = set()
        self._damaged: set[str] = set()
        # By tournament: what last held it up, so that it is logged once.
        self._troubles: dict[str, str] = {}

    def game_ended(self, log: GameLog) -> None:
        if log.state.id in self._games:
            self._registry.changed.set()

    async def run(self) -> None:
        registry = self._registry
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._rounds.close_tables_left_waiting())
            while True:
                registry.changed.clear()
                try:
                    await self._look()
                except StorageFailed:
                    self._restart_waits()
                else:
                    for running in list(registry.by_id.values()):
                        await self._watchers.push(running)
                        self._start_steps(running, tasks)
                await asyncio.sleep(_LEAST_SECONDS)
                is_busy = self._watchers or self._is_any_playing()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_BUSY_SECONDS if is_busy else _IDLE_SECONDS):
                        await registry.changed.wait()

    async def _look(self) -> None:
        """Bring memory up to date with the store, whichever server has written to it."""
        registry = self._registry
        held = {running: running.state for running in registry.by_id.values()}
        self._games = {game for state in held.values() for game in undecided_games(state)}
        heads, statuses = await progress(self._store, self._games)
        for running, state in held.items():
            head = heads.pop(running.id, None)
            with suppress(UnknownTournament, CorruptTournament):
                if head != state.seq and not (head is None and state.ending):
                    await registry.catch_up(running)
                    if running.state is state:
                        await registry.reload(running)
            running.see_tables(statuses)
        for tournament_id in heads.keys() - registry.by_id.keys() - self._damaged:
            try:
                await registry.take_up(tournament_id)
            except (UnknownTournament, CorruptTournament):
                self._damaged.add(tournament_id)
                log_event("corrupt_tournament", logging.ERROR, tournament=tournament_id)

    def _start_steps(self, running: RunningTournament, tasks: asyncio.TaskGroup) -> None:
        if running.id in self._closed:
            if self._watchers.release(running):
                self._closed.discard(running.id)
                self._registry.retire(running)
        elif running.id not in self._stepping and (steps := self._rounds.due(running)):
            self._stepping.add(running.id)
            tasks.create_task(self._take(running, steps, is_last=bool(running.state.ending)))

    async def _take(self, running: RunningTournament, steps: list[Step], *, is_last: bool) -> None:
        # One table that fails must not keep the others waiting.
        outcomes = await asyncio.gather(*(step() for step in steps), return_exceptions=True)
        try:
            for failure in filter(None, outcomes):
                raise failure
        except Exception as error:
            self._report(running, error)
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            self._troubles.pop(running.id, None)
            if is_last:
                self._closed.add(running.id)
        self._stepping.discard(running.id)
        self._registry.changed.set()

    def _report(self, running: RunningTournament, error: Exception) -> None:
        if isinstance(error, StorageFailed):
            self._restart_waits()
        cause = error.code if isinstance(error, Refusal) else type(error).__name__
        if self._troubles.get(running.id) != cause:
            self._troubles[running.id] = cause
            shown = "unlisted" if running.state.settings.unlisted else running.id
            if isinstance(error, Refusal):
                log_event("tournament_held_up", logging.WARNING, tournament=shown, cause=cause)
            else:
                log_bug("tournament_failed", tournament=shown)

    def _restart_waits(self) -> None:
        """Nobody can sit down while the database fails, so nobody forfeits for that."""
        for running in self._registry.by_id.values():
            running.restart_waits()

    def _is_any_playing(self) -> bool:
        return any(one.state.status == "playing" for one in self._registry.by_id.values())
