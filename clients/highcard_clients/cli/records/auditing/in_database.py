"""Auditing records where they are stored."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager

from msgspec.structs import replace

from highcard.audit import Report
from highcard.ledger.report import LedgerReport
from highcard.store.auditing import audit_stored
from highcard.store.ledger.auditing import audit_ledger
from highcard.store.store import Store
from highcard.store.tournaments.auditing import audit_tournament, audit_tournaments
from highcard.store.tournaments.reading import fetch
from highcard_clients.cli.records.auditing.parallel import jobs_for
from highcard_clients.cli.records.auditing.stored_games import audit_games
from highcard_clients.cli.records.evidence import Evidence
from highcard_clients.cli.records.source import Reports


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
        # It brings in the whole SDK.
        from highcard_clients.cli.tournaments.in_database import StoredTournaments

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
        # This process has little else to do while the workers audit the games.
        ledger = asyncio.create_task(audit_ledger(store, evidence.demands()))
        try:
            async with aclosing(audit_games(store, self._db, evidence, jobs)) as games:
                async for report in games:
                    yield report
            async for audited in audit_tournaments(store, keys=evidence.keys):
                nameless = (
                    audited.ok and audited.tournament and audited.tournament.settings.unlisted
                )
                yield replace(audited, game=None) if nameless else audited
            yield await ledger
        finally:
            ledger.cancel()
            await asyncio.gather(ledger, return_exceptions=True)
