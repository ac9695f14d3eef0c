"""Downloading, auditing and storing the records that a mirror awaits, all three at once."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from typing import Final

from msgspec import Struct, msgpack

from highcard.audit import Report
from highcard.ledger.batches import Packed
from highcard.ledger.entries import GameSealed, Sealing, TournamentSealed
from highcard.ledger.inclusion import named
from highcard.ledger.remote import WINDOW, RemoteLedger
from highcard.store.ledger.mirroring import Mirror
from highcard.store.projections.game_list import derive
from highcard.store.stored import StoredGame
from highcard.streams.log import RawLog
from highcard.system.collector import collect_rarely
from highcard.system.progress import Bar, progress_bar
from highcard.system.workers import usable_cpus, worker_pool
from highcard_clients.cli.ledger.downloaded import audit_game, audit_tournament
from highcard_clients.cli.output import note

# A process takes about as long to start as this many games take to audit.
_GAMES_WORTH_A_PROCESS: Final = 500
# More would only wait for the one connection that writes.
_MOST_PROCESSES: Final = 4


class Audited(Struct):
    """What became of one download, by the positions of the entries."""

    games: dict[int, StoredGame] = {}
    faults: dict[int, str] = {}
    absent: list[int] = []


class Fetcher:
    def __init__(self, mirror: Mirror) -> None:
        self.copied: Counter[str] = Counter()
        self.faulty: set[int] = set()
        self._mirror = mirror
        # The server is asked for one batch at a time.
        self._downloading = asyncio.Lock()

    async def fetch(self, ledger: RemoteLedger) -> set[int]:
        """Copy all that is awaited. Return the positions for which the server gave nothing."""
        if not (awaited := await self._mirror.count_awaited()):
            return set()
        with progress_bar("Copying", awaited) as bar:
            absent = await self._fetch_games(ledger, awaited, bar)
            # A tournament is audited against its games, so it comes after them.
            async for position, entry in self._awaited_tournaments():
                if not await self._fetch_tournament(ledger, position, entry, patient=bool(absent)):
                    absent.add(position)
                bar.advance()
        return absent

    async def _fetch_games(self, ledger: RemoteLedger, awaited: int, bar: Bar) -> set[int]:
        jobs = min(awaited // _GAMES_WORTH_A_PROCESS, usable_cpus(), _MOST_PROCESSES)
        absent: set[int] = set()
        running: deque[asyncio.Task[Audited]] = deque()

        async def keep_oldest() -> None:
            audited = await running.popleft()
            await self._mirror.add_games(audited.games)
            await self._reject(audited.faults)
            absent.update(audited.absent)
            self.copied["game"] += len(audited.games)
            bar.advance(len(audited.games) + len(audited.faults) + len(audited.absent))

        workers = worker_pool(jobs, "of the mirror's audit", collect_rarely)
        with workers if jobs > 1 else nullcontext() as pool:
            try:
                async for window in self._windows():
                    games = {at: one for at, one in window.items() if isinstance(one, GameSealed)}
                    running.append(asyncio.create_task(self._get(ledger, games, pool)))
                    if len(running) > jobs + 1:
                        await keep_oldest()
                while running:
                    await keep_oldest()
            finally:
                for abandoned in running:
                    abandoned.cancel()
                await asyncio.gather(*running, return_exceptions=True)
        return absent

    async def _get(
        self, ledger: RemoteLedger, window: Mapping[int, GameSealed], pool: Executor | None
    ) -> Audited:
        async with self._downloading:
            logs = await ledger.logs(window)
        if not pool:
            return _audited(window, logs)
        packed = await asyncio.get_running_loop().run_in_executor(pool, _work, window, logs)
        return msgpack.decode(packed, type=Audited)

    async def _fetch_tournament(
        self, ledger: RemoteLedger, position: int, entry: TournamentSealed, *, patient: bool
    ) -> bool:
        """Return False if it is not to be had yet. Be `patient` while games are in doubt."""
        if not (packed := (await ledger.logs({position: entry})).get(position)):
            return False
        raw = packed.log(entry)
        report = await audit_tournament(entry, raw, self._held_games)
        if report.ok:
            await self._mirror.add_tournament(position, raw)
            self.copied["tournament"] += 1
        elif not patient:
            await self._reject({position: _fault(entry, report)})
        return report.ok or not patient

    async def _held_games(self, ids: Sequence[str]) -> AsyncIterator[RawLog | str]:
        for start in range(0, len(ids), WINDOW):
            for game in (await self._mirror.store.fetch(ids[start : start + WINDOW])).values():
                yield game.raw
            for game_id in await self._mirror.store.withdrawn(ids[start : start + WINDOW]):
                yield game_id

    async def _windows(self) -> AsyncIterator[dict[int, Sealing]]:
        start = 0
        while window := await self._mirror.awaited(start, WINDOW):
            yield window
            start = max(window) + 1

    async def _awaited_tournaments(self) -> AsyncIterator[tuple[int, TournamentSealed]]:
        async for window in self._windows():
            for position, entry in window.items():
                if isinstance(entry, TournamentSealed):
                    yield position, entry

    async def _reject(self, faults: Mapping[int, str]) -> None:
        for position in sorted(faults.keys() - self.faulty):
            note(faults[position])
        if faults:
            self.faulty.update(faults)
            await self._mirror.mark_withheld(faults)


def _work(window: Mapping[int, GameSealed], logs: Mapping[int, Packed]) -> bytes:
    # Far quicker than pickling every event.
    return msgpack.encode(_audited(window, logs))


def _audited(window: Mapping[int, GameSealed], logs: Mapping[int, Packed]) -> Audited:
    audited = Audited(absent=[position for position in window if position not in logs])
    for position, packed in logs.items():
        raw = packed.log(window[position])
        report = audit_game(window[position], raw)
        if report.ok and report.log:
            audited.games[position] = StoredGame(raw, derive(report.log))
        else:
            audited.faults[position] = _fault(window[position], report)
    return audited


def _fault(entry: Sealing, report: Report) -> str:
    return f"{named(entry)} fails its audit: {report.failure}"
