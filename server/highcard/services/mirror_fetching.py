"""Downloading, auditing and storing the records that a mirror awaits, all three at once."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing
from copy import copy
from functools import partial
from typing import Any, Final

from msgspec import Struct, msgpack

from highcard.audit import Report
from highcard.ledger.entries import GameSealed, Sealing, TournamentSealed
from highcard.ledger.inclusion import named
from highcard.ledger.remote import WINDOW, RemoteLedger
from highcard.services.audit import Audited, audit_game, audit_record
from highcard.services.database_source import DatabaseSource
from highcard.services.evidence import Evidence
from highcard.services.parallel import in_order, jobs_for
from highcard.services.source import Download, Record
from highcard.store.list_rows import derive
from highcard.store.mirroring import Mirror
from highcard.store.stored import StoredStream
from highcard.system.stages import Progress, Stage

# More would only wait for the one connection that writes.
_MOST_PROCESSES: Final = 4


class _Judged(Struct):
    """What became of one download, by the positions of the entries."""

    games: dict[int, StoredStream] = {}
    faults: dict[int, str] = {}
    absent: list[int] = []
    without_rules: int = 0

    def __reduce__(self) -> tuple[Any, ...]:
        # Far quicker than pickling every event.
        return _unpacked, (msgpack.encode(self),)


class Fetcher:
    def __init__(
        self, mirror: Mirror, evidence: Evidence, say: Callable[[str], None], progress: Progress
    ) -> None:
        self.copied: Counter[str] = Counter()
        self.faulty: set[int] = set()
        self._mirror = mirror
        # Pinned keys are for the checkpoint. An imported game, or an old one, has another seal.
        self._evidence = copy(evidence)
        self._evidence.keys = ()
        self._say = say
        self._progress = progress

    async def fetch(self, ledger: RemoteLedger) -> set[int]:
        """Copy all that is awaited. Return the positions for which the server gave nothing."""
        absent: set[int] = set()
        if not (awaited := await self._mirror.count_awaited()):
            return absent
        stage = Stage(self._progress, "Copying", awaited)
        jobs = min(jobs_for(awaited), _MOST_PROCESSES)
        async with (
            aclosing(self._downloads(ledger)) as downloads,
            aclosing(in_order(partial(_judge, self._evidence), downloads, jobs)) as results,
        ):
            async for judged in results:
                await self._mirror.add_games(judged.games)
                await self._reject(judged.faults)
                absent.update(judged.absent)
                self.copied["game"] += len(judged.games)
                self.copied["without_rules"] += judged.without_rules
                stage.advance(len(judged.games) + len(judged.faults) + len(judged.absent))
        # A tournament is audited against its games, so it comes after them.
        async for window in self._windows(TournamentSealed):
            for position, entry in window.items():
                if not await self._fetch_tournament(ledger, position, entry, patient=bool(absent)):
                    absent.add(position)
                stage.advance()
        return absent

    async def _downloads(self, ledger: RemoteLedger) -> AsyncGenerator[Download]:
        """Ask for one batch at a time, and for the next while this one is dealt with."""

        async def download() -> Download | None:
            window = await anext(windows, None)
            return None if window is None else Download(window, await ledger.logs(window))

        windows = self._windows(GameSealed)
        coming = asyncio.create_task(download())
        try:
            while arrived := await coming:
                coming = asyncio.create_task(download())
                yield arrived
        finally:
            coming.cancel()
            await asyncio.gather(coming, return_exceptions=True)

    async def _fetch_tournament(
        self, ledger: RemoteLedger, position: int, entry: Sealing, *, patient: bool
    ) -> bool:
        """Return False if it is not to be had yet. Be `patient` while games are in doubt."""
        if not (packed := (await ledger.logs({position: entry})).get(position)):
            return False
        record = Download({position: entry}, {position: packed}).record(position)
        report = await audit_record(DatabaseSource(self._mirror.store), record, self._evidence)
        if not (fault := _fault(entry, record, report)):
            await self._mirror.add_tournament(position, record.raw)
            self.copied["tournament"] += 1
        elif not patient:
            await self._reject({position: fault})
        return not (fault and patient)

    async def _windows(self, kind: type[Sealing]) -> AsyncIterator[dict[int, Sealing]]:
        start = 0
        while window := await self._mirror.awaited(start, WINDOW):
            yield {at: entry for at, entry in window.items() if isinstance(entry, kind)}
            start = max(window) + 1

    async def _reject(self, faults: Mapping[int, str]) -> None:
        for position in sorted(faults.keys() - self.faulty):
            self._say(faults[position])
        if faults:
            self.faulty.update(faults)
            await self._mirror.mark_withheld(faults)


async def _judge(evidence: Evidence, download: Download) -> _Judged:
    window, logs = download
    judged = _Judged(absent=[position for position in window if position not in logs])
    for position in logs:
        record = download.record(position)
        report = audit_game(record, evidence)
        if fault := _fault(window[position], record, report):
            judged.faults[position] = fault
        elif report.log:
            judged.games[position] = StoredStream(record.raw, derive(report.log))
            judged.without_rules += not report.rules_checked
    return judged


def _fault(entry: Sealing, record: Record, report: Report) -> str | None:
    sealed = Audited.of(record, report).sealed
    if report.ok and sealed and sealed.fits(entry):
        return None
    cause = report.failure or "it is not the one that the ledger holds"
    return f"{named(entry)} fails its audit: {cause}"


def _unpacked(data: bytes) -> _Judged:
    return msgpack.decode(data, type=_Judged)
