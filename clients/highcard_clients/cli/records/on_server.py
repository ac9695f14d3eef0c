"""Games on a server. Its archives are downloaded and judged here, never taken on trust."""

from collections.abc import AsyncGenerator

from highcard.errors import BadInput, HighcardError
from highcard.protocol.summary import StatusFilter, Summary
from highcard.record.audit import Report
from highcard.record.audit.report import unreadable
from highcard.record.chain import canonical
from highcard_clients.cli.records.files import Archive
from highcard_clients.cli.records.source import View, Witness
from highcard_clients.sdk.client import Client
from highcard_clients.sdk.errors import Unreachable


class OnServer:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def find(self, game: str) -> str:
        return (await self._client.find(game)).id

    async def page(
        self, status: StatusFilter | None, player: str | None, limit: int, cursor: str | None
    ) -> tuple[list[Summary], str | None]:
        page = await self._client.games(status=status, player=player, limit=limit, cursor=cursor)
        return list(page.games), page.cursor

    async def view(self, game_id: str) -> View:
        summary = await self._client.get(game_id)
        if summary.ended_at is None:
            async with await self._client.watch(game_id) as table:
                events = table.events
            running = View(game_id, events, [canonical(event) for event in events])
            if not running.has_ended:
                return running
        return await (await self._archive(summary)).view(game_id)

    async def audit(self, game_id: str, witness: Witness) -> Report:
        archive = await self._archive(await self._client.get(game_id))
        return await archive.audit(game_id, witness)

    async def count(self) -> int | None:
        return None

    async def audit_all(self, witness: Witness, jobs: int | None) -> AsyncGenerator[Report]:
        """Audit the ended games that the server lists, one at a time."""
        cursor = None
        while True:
            summaries, cursor = await self.page("ended", None, 50, cursor)
            for summary in summaries:
                try:
                    archive = await self._archive(summary)
                except Unreachable:
                    raise
                except HighcardError as error:
                    yield unreadable(summary.id, str(error))
                else:
                    yield await archive.audit(summary.id, witness)
            if cursor is None:
                return

    async def _archive(self, summary: Summary) -> Archive:
        data = await self._client.archive(summary.id)
        sent = f"what {self._client.address} sent for game {summary.id}"
        try:
            archive = Archive(data, imported=summary.imported)
        except BadInput as error:
            raise HighcardError(f"cannot read {sent}: {error}") from None
        if archive.raw.game_id != summary.id:
            raise HighcardError(f"{sent} is not that game's archive")
        return archive
