"""The tournaments in this server's memory, and the one path by which they change.

Every server holds every unfinished tournament, and any may change it. Only the key
(tournament, seq) keeps it right: whoever loses a race reads what won, and decides again.
"""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Final, TypeVar

from highcard.errors import StorageFailed, Withdrawn
from highcard.live.monitoring.logs import log_event
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.pacer import Pacer
from highcard.live.tournaments.running import RunningTournament
from highcard.services.tournament_archive import EVENTS_A_PAGE
from highcard.store.store import Store
from highcard.store.stored import StoredStream
from highcard.streams.log import advance
from highcard.streams.recorder import Recorder
from highcard.streams.signing import Signer
from highcard.system.clock import timestamp
from highcard.tournaments.commands import Command
from highcard.tournaments.decide import decide
from highcard.tournaments.events import Settings
from highcard.tournaments.log import (
    TOURNAMENTS,
    CorruptTournament,
    UnknownTournament,
    new_tournament,
    read_tournament,
)
from highcard.tournaments.state import Tournament

_T = TypeVar("_T")
# What each read of the store waits for: a client's takes its turn, and the director's does not.
_Turn = Callable[[], AbstractAsyncContextManager[None]]

# Ended tournaments are kept for their next reader, until they have this many events together.
_ENDED_EVENTS_KEPT: Final = 100_000


class Change:
    """What is about to be stored: decided on a copy, so that a failed commit changes nothing."""

    def __init__(self, state: Tournament) -> None:
        self.state = state.fork()
        self.recorder = Recorder(self.state, decide)
        self.tokens: dict[int, str] = {}

    def run(self, command: Command) -> None:
        self.recorder.run(command, timestamp())


class TournamentRegistry:
    def __init__(self, store: Store, signer: Signer, pacer: Pacer, metrics: Metrics) -> None:
        # Those that have not ended, or whose end the director has yet to deal with.
        self.by_id: dict[str, RunningTournament] = {}
        self.changed = asyncio.Event()
        self._ended: dict[str, RunningTournament] = {}
        self._store = store
        self._signer = signer
        self._pacer = pacer
        self._ended_count = metrics.counter("tournaments_ended", "Tournaments ended here", "status")
        metrics.gauge("tournaments", "Unfinished tournaments", lambda: len(self.by_id))

    async def current(self, tournament_id: str) -> RunningTournament:
        """Return a tournament, up to date, for a client. Raise UnknownTournament or Withdrawn."""
        running = self.by_id.get(tournament_id)
        if running and not running.state.ending:
            await self.catch_up(running, self._pacer.reading)
            return running
        async with self._pacer.reading():
            await self._store.refuse_withdrawn(tournament_id, "tournament")
        known = running or self._ended.get(tournament_id)
        return known or await self.take_up(tournament_id, self._pacer.reading)

    async def entrant_name(self, tournament_id: str, hashed: str) -> str | None:
        """Return the entrant that the hash of a token is of."""
        try:
            return (await self.current(tournament_id)).name_with(hashed)
        except (UnknownTournament, Withdrawn):
            return None

    async def take_up(self, tournament_id: str, turn: _Turn = nullcontext) -> RunningTournament:
        state, tokens = await self._read(tournament_id, None, turn)
        if known := self.by_id.get(tournament_id):
            return known
        running = RunningTournament(state, tokens)
        if state.ending:
            self._keep_ended(running)
        else:
            self.by_id[running.id] = running
            self.changed.set()
        return running

    async def catch_up(self, running: RunningTournament, turn: _Turn = nullcontext) -> None:
        try:
            self._show(running, *await self._read(running.id, running.state, turn))
        except CorruptTournament:
            await self.reload(running)

    async def reload(self, running: RunningTournament) -> None:
        """Take the store's word, which after a restore may be behind what is here."""
        before = running.state
        try:
            state, tokens = await self._read(running.id, None, nullcontext)
        except (UnknownTournament, CorruptTournament):
            self.by_id.pop(running.id, None)
            raise
        if running.state is before and state.head != before.head:
            running.tokens.clear()
            running.become(state, tokens)
            self.changed.set()

    async def create(self, tournament_id: str, settings: Settings, organiser: str) -> None:
        """Store a new tournament, unless another try has."""
        recorder = new_tournament(tournament_id, settings, timestamp())
        log = recorder.written(self._signer)
        await self._store.append([StoredStream.of_tournament(log, {1: organiser})])
        await self.take_up(tournament_id)

    async def change(self, running: RunningTournament, decide: Callable[[Change], _T]) -> _T:
        """Store what `decide` runs, and return its answer. It may be called more than once."""
        async with running.lock:
            while True:
                before = running.state
                change = Change(before)
                answer = decide(change)
                if not change.recorder.entries or await self._commit(running, change):
                    return answer
                await self.catch_up(running)
                if running.state is before:
                    await self.reload(running)
                if running.state is before:
                    raise StorageFailed("it refuses this tournament's events")

    def retire(self, running: RunningTournament) -> None:
        self.by_id.pop(running.id, None)
        self._keep_ended(running)

    async def _commit(self, running: RunningTournament, change: Change) -> bool:
        state = change.state
        stored = StoredStream.of_tournament(change.recorder.written(self._signer), change.tokens)
        if await self._store.append([stored]):
            return False
        self._show(running, state, change.tokens)
        if state.ending:
            self._ended_count.labels(state.status).inc()
            # An unlisted tournament's id is the way in to it.
            shown = "unlisted" if state.settings.unlisted else state.id
            log_event("tournament_ended", tournament=shown, status=state.status)
        return True

    def _show(self, running: RunningTournament, state: Tournament, tokens: dict[int, str]) -> None:
        if state.seq > running.state.seq:
            running.become(state, tokens)
            self.changed.set()

    async def _read(
        self, tournament_id: str, known: Tournament | None, turn: _Turn
    ) -> tuple[Tournament, dict[int, str]]:
        """Read on from a state, or from the start, a page at a time."""
        state, tokens = known and known.fork(), dict[int, str]()
        while True:
            async with turn():
                after = state.seq if state else 0
                page = await self._store.page(tournament_id, "tournament", after, EVENTS_A_PAGE)
            await self._pacer.turn()
            if state:
                advance(TOURNAMENTS, state, page.raw.rows)
            elif page.raw.rows:
                state = read_tournament(page.raw)
            else:
                raise UnknownTournament(tournament_id)
            tokens.update(page.secrets)
            if page.raw.seal or len(page.raw.rows) < EVENTS_A_PAGE:
                state.imported = page.raw.imported
                return state, tokens

    def _keep_ended(self, running: RunningTournament) -> None:
        self._ended[running.id] = running
        events = sum(one.state.seq + EVENTS_A_PAGE for one in self._ended.values())
        while events > _ENDED_EVENTS_KEPT and len(self._ended) > 1:
            events -= self._ended.pop(next(iter(self._ended))).state.seq + EVENTS_A_PAGE
