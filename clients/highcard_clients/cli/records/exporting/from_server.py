"""Downloading ended records from a server. Each is held to its entry in the ledger."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager

from highcard.ledger.entries import GameSealed
from highcard.streams.log import Log, RawLog, read_game
from highcard_clients.cli.ledger.server_archive import ServerArchive, server_archive
from highcard_clients.cli.records.selection import Selection
from highcard_clients.cli.records.source import Records
from highcard_clients.cli.tournaments.on_server import export_from
from highcard_clients.sdk.client import Client


class ServerExporter:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def tournament(self, text: str) -> AsyncIterator[bytes]:
        found = await self._client.tournaments.find(text)
        async for lines in export_from(self._client, found):
            yield lines

    @asynccontextmanager
    async def ended(self, chosen: Selection) -> AsyncIterator[Records]:
        async with (
            server_archive(self._client.connection) as archive,
            aclosing(_records(archive, chosen)) as records,
        ):
            yield Records(archive.index.shown(), records)


async def _records(
    archive: ServerArchive, chosen: Selection
) -> AsyncGenerator[Log | RawLog | None]:
    async for entry, raw in archive.entered():
        if isinstance(entry, GameSealed):
            log = read_game(raw)
            yield log if chosen.admits(log.state) and not log.state.created.unlisted else None
        else:
            yield raw
