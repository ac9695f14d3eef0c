"""Auditing records where they are stored."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, closing
from functools import partial
from typing import Final

from msgspec.structs import replace

from highcard.ledger.report import LedgerReport
from highcard.record.audit import Report
from highcard.store.auditing import audit_stored
from highcard.store.ledger.auditing import audit_ledger
from highcard.store.opening import open_store
from highcard.store.reading import Span
from highcard.store.store import Store
from highcard.store.tournaments.auditing import audit_tournament, audit_tournaments
from highcard.store.tournaments.reading import fetch
from highcard_clients.cli.collector import collect_rarely
from highcard_clients.cli.records.auditing.parallel import in_order, jobs_for
from highcard_clients.cli.records.evidence import Evidence
from highcard_clients.cli.records.source import Reports
from highcard_clients.cli.tournaments.in_database import StoredTournaments

_SPANS_A_TASK: Final = 2


class DatabaseAuditor:
    def __init__(self, store: Store, db: str | None, evidence: Evidence) -> None:
        self._store = store
        self._db = db
        self._evidence = evidence

    async def game(self, game_id: str) -> Report:
        stored, evidence = await self._store.stored(game_id), self._evidence
        report = audit_stored(stored, keys=evidence.keys, notes=evidence.notes(game_id))
        return evidence.with_proof(report, stored.raw)

    async def tournament(self, text: str) -> Report:
        store, evidence = self._store, self._evidence
        tournament_id = await StoredTournaments(store).find(text)
        report = await audit_tournament(store, tournament_id, keys=evidence.keys)
        return evidence.with_proof(report, await fetch(store, tournament_id))

    @asynccontextmanager
    async def everything(self, jobs: int | None) -> AsyncIterator[Reports]:
        total = await self._store.count()
        async with aclosing(self._reports(jobs or jobs_for(total))) as reports:
            yield Reports(total, reports)

    async def _reports(self, jobs: int) -> AsyncGenerator[Report | LedgerReport]:
        store, evidence = self._store, self._evidence
        async with aclosing(_audit_games(store, self._db, evidence, jobs)) as games:
            async for report in games:
                yield report
        async for audited in audit_tournaments(store, keys=evidence.keys):
            nameless = audited.ok and audited.tournament and audited.tournament.settings.unlisted
            yield replace(audited, game=None) if nameless else audited
        yield await audit_ledger(store, evidence.demands())


async def _audit_games(
    store: Store, db: str | None, evidence: Evidence, jobs: int
) -> AsyncGenerator[Report]:
    """Yield every game's report in order of id, holding only a few pages at a time."""
    if jobs <= 1:
        collect_rarely()
        async for span in store.spans():
            for report in await _audit_span(store, span, evidence):
                yield report
        return
    spans = [span async for span in store.spans()]
    tasks = (spans[start : start + _SPANS_A_TASK] for start in range(0, len(spans), _SPANS_A_TASK))
    with closing(in_order(partial(_work, db, evidence), tasks, jobs)) as results:
        for reports in results:
            for report in reports:
                yield report
            # Waiting for a worker blocks, and Ctrl-C gets through only at an `await`.
            await asyncio.sleep(0)


async def _audit_span(store: Store, span: Span, evidence: Evidence) -> list[Report]:
    reports = []
    for stored in await store.read(span):
        report = audit_stored(stored, keys=evidence.keys, notes=evidence.notes(stored.raw.game_id))
        # An unlisted game's id is the key to it, so it is given only when there is a fault.
        if report.log and report.log.game.created.unlisted and report.ok:
            report = replace(report, game=None)
        reports.append(replace(report, log=None))
    return reports


def _work(db: str | None, evidence: Evidence, task: Sequence[Span]) -> list[Report]:
    async def audit_spans() -> list[Report]:
        async with open_store(db) as store:
            return [report for span in task for report in await _audit_span(store, span, evidence)]

    return asyncio.run(audit_spans())
