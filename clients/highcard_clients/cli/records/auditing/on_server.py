"""Auditing what a server shows. Each record is downloaded, and judged here."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from highcard.audit import Report, audit
from highcard.errors import HighcardError, Refusal
from highcard.ledger.report import LedgerReport
from highcard.protocol.summary import Summary
from highcard.streams.log import RawLog
from highcard.streams.report import unreadable
from highcard.tournaments.archive import parse_tournament
from highcard_clients.cli.ledger.server_archive import ServerArchive, server_archive
from highcard_clients.cli.ledger.server_audit import audit_server
from highcard_clients.cli.records.evidence import Evidence
from highcard_clients.cli.records.on_server import download
from highcard_clients.cli.records.source import Reports
from highcard_clients.cli.tournaments.on_server import audit_on
from highcard_clients.sdk.client import Client
from highcard_clients.sdk.errors import ServerTooOld, Unreachable


class ServerAuditor:
    def __init__(self, client: Client, evidence: Evidence) -> None:
        self._client = client
        self._evidence = evidence

    async def game(self, game_id: str) -> Report:
        try:
            summary = await self._client.get(game_id)
        except Refusal as refusal:
            if refusal.code == "unknown_game":
                # Only HTTP tells a game that was withdrawn from one that is unknown.
                await self._client.archive(game_id)
            raise
        raw = (await download(self._client, summary)).raw
        return self._evidence.with_proof(self._audit(raw), raw)

    async def tournament(self, text: str) -> Report:
        tournaments, evidence = self._client.tournaments, self._evidence
        found = await tournaments.find(text)
        report = await audit_on(self._client, found, evidence.keys)
        if not evidence.proof:
            return report
        return evidence.with_proof(report, parse_tournament(await tournaments.log(found)))

    @asynccontextmanager
    async def everything(self, jobs: int | None) -> AsyncIterator[Reports]:
        async with AsyncExitStack() as stack:
            try:
                archive = await stack.enter_async_context(server_archive(self._client.connection))
                total, reports = archive.index.shown(), self._by_ledger(archive)
            except ServerTooOld:
                total, reports = None, self._by_list()
            yield Reports(total, await stack.enter_async_context(aclosing(reports)))

    async def _by_ledger(self, archive: ServerArchive) -> AsyncGenerator[Report | LedgerReport]:
        demands, notes = self._evidence.demands(), self._evidence.notes
        async for report in audit_server(self._client, archive, demands, notes):
            yield report
        yield archive.report

    async def _by_list(self) -> AsyncGenerator[Report | LedgerReport]:
        cursor = None
        while True:
            page = await self._client.games(status="ended", cursor=cursor)
            for summary in page.games:
                yield await self._audit_listed(summary)
            if not (cursor := page.cursor):
                break
        reason = "the server is too old to keep one, so a deleted game would not show"
        yield LedgerReport.without_ledger(reason, self._evidence.demands())

    async def _audit_listed(self, summary: Summary) -> Report:
        try:
            archive = await download(self._client, summary)
        except Unreachable:
            raise
        except HighcardError as error:
            return unreadable(summary.id, str(error))
        return self._audit(archive.raw)

    def _audit(self, raw: RawLog) -> Report:
        return audit(raw, keys=self._evidence.keys, notes=self._evidence.notes(raw.id))
