"""Everything that a server has entered and shows, downloaded in batches in the ledger's order."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Final

from highcard.errors import HighcardError
from highcard.ledger.entries import Sealing, ref
from highcard.ledger.inclusion import named
from highcard.ledger.remote import WINDOW, LedgerBroken, RemoteLedger, signer_of
from highcard.ledger.report import LedgerReport
from highcard.streams.log import RawLog
from highcard_clients.cli.ledger.server_index import ServerIndex
from highcard_clients.sdk.connection import Connection

# What a server has sealed or withdrawn is in its checkpoint within two seconds.
LONGEST_LAG_SECONDS: Final = 2


class ServerArchive:
    def __init__(
        self, connection: Connection, ledger: RemoteLedger, key: str, index: ServerIndex
    ) -> None:
        self.ledger = self._latest = ledger
        self.key = key
        self.index = index
        self.report = LedgerReport(ledger.head, "server")
        self._connection = connection
        self._read_to = 0

    async def records(self) -> AsyncGenerator[tuple[Sealing, RawLog]]:
        """Yield each log, unchecked. One that is neither given nor withdrawn fails the report."""
        has_waited = False
        for window in self.index.windows():
            logs = await self.ledger.logs(window)
            if len(logs) < len(window) and not has_waited:
                await asyncio.sleep(LONGEST_LAG_SECONDS)
            if len(logs) < len(window):
                await self.refresh()
            for position, entry in window.items():
                if position in logs:
                    yield entry, logs[position].log(entry)
                elif not self.index.is_withdrawn(entry):
                    has_waited = True
                    self.report.fail(f"{named(entry)} is entry {position}, but the server lacks it")

    async def games(self, ids: Sequence[str]) -> AsyncGenerator[RawLog | str]:
        """Yield each of these games that is to be had, and the id of each that is withdrawn."""
        for start in range(0, len(ids), WINDOW):
            wanted: dict[int, Sealing] = {}
            for game_id in ids[start : start + WINDOW]:
                found = self.index.find(ref(game_id))
                if found and self.index.is_withdrawn(found[1]):
                    yield game_id
                elif found:
                    wanted[found[0]] = found[1]
            for position, packed in (await self.ledger.logs(wanted)).items():
                yield packed.log(wanted[position])

    async def entered(self) -> AsyncGenerator[tuple[Sealing, RawLog]]:
        """Yield each log that fits its entry. After the last, raise if any had to be left out."""
        async for entry, raw in self.records():
            if raw.rows[-1][2].hex() == entry.head:
                yield entry, raw
            else:
                self.report.fail(f"{named(entry)} is not the one that the ledger holds")
        if not self.report.ok:
            first = self.report.as_json()["failures"][0]
            raise HighcardError(f"{first}; `highcard audit --all` says more")

    async def refresh(self) -> None:
        """Take in what the server has entered since it was last asked."""
        ledger = await RemoteLedger.newest(self._connection)
        if not (
            ledger.checkpoint.signer_among([self.key]) and await ledger.extends(self._latest.head)
        ):
            raise LedgerBroken(f"{self._connection.address} changed its ledger while it was read")
        self._latest = ledger
        await self.read_entries()

    async def read_entries(self) -> None:
        async for page, _ in self._latest.pages(self._read_to):
            for numbered in page:
                if numbered.position < self.ledger.head.size:
                    self.report.count(numbered.entry)
                if not self.index.add(numbered):
                    self.report.fail(f"entry {numbered.position} enters a record a second time")
                self._read_to = numbered.position + 1


@asynccontextmanager
async def server_archive(connection: Connection) -> AsyncIterator[ServerArchive]:
    """Raise ServerTooOld if the server has no ledger."""
    ledger = await RemoteLedger.newest(connection)
    key = await signer_of(connection, ledger.checkpoint, ())
    with ServerIndex() as index:
        archive = ServerArchive(connection, ledger, key, index)
        await archive.read_entries()
        yield archive
