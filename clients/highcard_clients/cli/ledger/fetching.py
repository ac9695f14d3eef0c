"""Downloading, auditing and storing the records that a mirror awaits, all three at once."""

import asyncio
from collections import Counter, deque
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import Final

from msgspec import Struct, msgpack

from highcard.ledger.batches import Packed
from highcard.ledger.entries import GameSealed, Sealing
from highcard.ledger.inclusion import named
from highcard.store.ledger.mirroring import Mirror
from highcard.store.projections.game_list import derive
from highcard.store.stored import StoredGame
from highcard.system.progress import progress_bar
from highcard.system.workers import usable_cpus, worker_pool
from highcard_clients.cli.collector import collect_rarely
from highcard_clients.cli.ledger.downloaded import audit_game
from highcard_clients.cli.ledger.server_index import WINDOW
from highcard_clients.cli.output import note
from highcard_clients.sdk.ledger.remote import RemoteLedger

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
        absent: set[int] = set()
        if not (awaited := await self._mirror.count_awaited()):
            return absent
        jobs = min(awaited // _GAMES_WORTH_A_PROCESS, usable_cpus(), _MOST_PROCESSES)
        running: deque[asyncio.Task[Audited]] = deque()
        with ExitStack() as stack:
            workers = worker_pool(jobs, "of the mirror's audit", collect_rarely)
            pool = stack.enter_context(workers) if jobs > 1 else None
            bar = stack.enter_context(progress_bar("Copying", awaited))
            try:
                window = await self._mirror.awaited(0, WINDOW)
                while window or running:
                    if window and len(running) < jobs + 2:
                        running.append(asyncio.create_task(self._get(ledger, window, pool)))
                        window = await self._mirror.awaited(max(window) + 1, WINDOW)
                        continue
                    audited = await running.popleft()
                    await self._keep(audited)
                    absent.update(audited.absent)
                    bar.advance(len(audited.games) + len(audited.faults) + len(audited.absent))
            finally:
                for abandoned in running:
                    abandoned.cancel()
                await asyncio.gather(*running, return_exceptions=True)
        return absent

    async def _get(
        self, ledger: RemoteLedger, window: Mapping[int, Sealing], pool: Executor | None
    ) -> Audited:
        async with self._downloading:
            logs = await ledger.logs(window)
        if not pool:
            return _audited(window, logs)
        packed = await asyncio.get_running_loop().run_in_executor(pool, _work, window, logs)
        return msgpack.decode(packed, type=Audited)

    async def _keep(self, audited: Audited) -> None:
        await self._mirror.add_records(audited.games)
        self.copied["game"] += len(audited.games)
        for position in sorted(audited.faults.keys() - self.faulty):
            note(audited.faults[position])
        if audited.faults:
            self.faulty.update(audited.faults)
            await self._mirror.mark_withheld(audited.faults)


def _work(window: Mapping[int, Sealing], logs: Mapping[int, Packed]) -> bytes:
    # Far quicker than pickling every event.
    return msgpack.encode(_audited(window, logs))


def _audited(window: Mapping[int, Sealing], logs: Mapping[int, Packed]) -> Audited:
    audited = Audited()
    for position, entry in window.items():
        if position not in logs:
            audited.absent.append(position)
        elif isinstance(entry, GameSealed):
            raw = logs[position].log(entry)
            report = audit_game(entry, raw)
            if report.ok and report.log:
                audited.games[position] = StoredGame(raw, derive(report.log))
            else:
                audited.faults[position] = f"{named(entry)} fails its audit: {report.failure}"
    return audited
