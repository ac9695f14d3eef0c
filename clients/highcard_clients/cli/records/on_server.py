"""Games on a server. Its archives are downloaded and judged here, never taken on trust."""

from typing import TYPE_CHECKING

from highcard.errors import BadInput, HighcardError
from highcard.protocol.summary import StatusFilter, Summary
from highcard.streams.chain import canonical
from highcard_clients.cli.records.one_archive import Archive
from highcard_clients.cli.records.selection import Selection
from highcard_clients.cli.records.source import Auditor, Exporter, View
from highcard_clients.sdk.client import Client

if TYPE_CHECKING:
    from highcard_clients.cli.records.evidence import Evidence


class OnServer:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def find(self, game: str) -> str:
        return (await self._client.find(game)).id

    async def page(
        self, status: StatusFilter | None, chosen: Selection, limit: int, cursor: str | None
    ) -> tuple[list[Summary], str | None]:
        filters = chosen._asdict()
        page = await self._client.games(status=status, limit=limit, cursor=cursor, **filters)
        return list(page.games), page.cursor

    async def view(self, game_id: str) -> View:
        summary = await self._client.get(game_id)
        if summary.ended_at is None:
            async with await self._client.watch(game_id) as table:
                events = table.events
            running = View(game_id, events, [canonical(event) for event in events])
            if not running.has_ended:
                return running
        return (await download(self._client, summary)).view()

    def auditor(self, evidence: "Evidence") -> Auditor:
        from highcard_clients.cli.records.auditing.on_server import ServerAuditor

        return ServerAuditor(self._client, evidence)

    def exporter(self) -> Exporter:
        from highcard_clients.cli.records.exporting.from_server import ServerExporter

        return ServerExporter(self._client)


async def download(client: Client, summary: Summary) -> Archive:
    data = await client.archive(summary.id)
    sent = f"what {client.address} sent for game {summary.id}"
    try:
        archive = Archive(data, imported=summary.imported)
    except BadInput as error:
        raise HighcardError(f"cannot read {sent}: {error}") from None
    if archive.raw.id != summary.id:
        raise HighcardError(f"{sent} is not that game's archive")
    return archive
