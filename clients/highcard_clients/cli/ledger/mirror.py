"""The work of `mirror`."""

import asyncio
from collections.abc import Sequence
from http import HTTPStatus
from typing import Final

from highcard.errors import BadInput, HighcardError
from highcard.ledger.checkpoints import Checkpoint
from highcard.ledger.continuity import Continuity, entries
from highcard.ledger.inclusion import named
from highcard.ledger.origins import lineage
from highcard.ledger.remote import RemoteLedger, signer_of
from highcard.store.ledger.mirroring import Mirror
from highcard.store.ledger.reading import Status, ledger_status
from highcard.store.ledger.upkeep import settle
from highcard.store.opening import open_store
from highcard.system.collector import collect_rarely
from highcard.system.progress import progress_bar
from highcard.text.wording import counted
from highcard_clients.cli.ledger.conflicts import conflict
from highcard_clients.cli.ledger.fetching import Fetcher
from highcard_clients.cli.ledger.server_archive import LONGEST_LAG_SECONDS
from highcard_clients.cli.output import note, result
from highcard_clients.sdk.address import Address
from highcard_clients.sdk.connection import Connection, backoff
from highcard_clients.sdk.errors import HttpError, Unreachable

# Half of it is how long a server may keep saying "later".
_PATIENCE_SECONDS: Final = 120
_FOLLOWING_SECONDS: Final = 1


async def mirror(url: str, db: str, keys: Sequence[str], *, follow: bool) -> None:
    connection = Connection(Address.parse(url), _PATIENCE_SECONDS)
    # Asked first, so that a mistyped address or key makes no database.
    await _pinned_signer(connection, await RemoteLedger.newest(connection), keys)
    async with open_store(db, write=True, adding=False) as store:
        collect_rarely()
        copier = _Copier(connection, Mirror(store), keys)
        if follow:
            await _follow(copier)
        else:
            await copier.catch_up()
            copier.tell()


async def _follow(copier: "_Copier") -> None:
    delays, is_first = None, True
    while True:
        try:
            await copier.catch_up()
        except (Unreachable, HttpError) as error:
            if isinstance(error, HttpError) and not _may_pass(error.status):
                raise
            if not delays:
                note(f"{error}; trying again")
            delays = delays or backoff()
            await asyncio.sleep(next(delays))
            continue
        if is_first or copier.has_news:
            copier.tell()
        delays, is_first = None, False
        await asyncio.sleep(_FOLLOWING_SECONDS)


def _may_pass(status: int) -> bool:
    return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS


async def _pinned_signer(connection: Connection, ledger: RemoteLedger, keys: Sequence[str]) -> str:
    key = await signer_of(connection, ledger.checkpoint, keys)
    if keys and key not in keys:
        raise HighcardError(
            f"the checkpoint of {connection.address} is signed by another key: {key}"
        )
    return key


class _Copier:
    def __init__(self, connection: Connection, mirror: Mirror, keys: Sequence[str]) -> None:
        self._connection = connection
        self._mirror = mirror
        self._keys = keys
        self._fetcher = Fetcher(mirror)
        self._size = self._size_told = 0

    @property
    def has_news(self) -> bool:
        return self._size != self._size_told or any(self._fetcher.copied.values())

    async def catch_up(self) -> None:
        """Copy all that the server has now. Raise if it has dropped or changed anything."""
        absent = await self._fetcher.fetch(await self._copy_entries())
        lacking: set[int] = set()
        while absent - lacking:
            # They may have just been withdrawn, and the ledger will then say so.
            await asyncio.sleep(LONGEST_LAG_SECONDS)
            before, absent = absent, await self._fetcher.fetch(await self._copy_entries())
            lacking = before & absent
        for position in sorted(lacking):
            await self._mirror.mark_withheld([position])
            entry = (await self._mirror.awaited(position, 1))[position]
            note(f"The server does not give all of {named(entry)}, which is its entry {position}.")
        if missed := len(lacking | self._fetcher.faulty):
            self.tell()
            raise HighcardError(f"the server has dropped or changed {counted(missed, 'record')}")
        await settle(self._mirror.store)

    def tell(self) -> None:
        copied, changes = self._fetcher.copied, self._mirror.withdrawals
        news = counted(copied["game"], "game")
        if copied["tournament"]:
            news += f" and {counted(copied['tournament'], 'tournament')}"
        if told := ", ".join(f"{number:,} {change}" for change, number in sorted(changes.items())):
            news += f" (on the server: {told})"
        ledger = f"The ledger of {self._connection.address} has {entries(self._size)}"
        result(f"Copied and audited {news}. {ledger}.\n")
        copied.clear()
        changes.clear()
        self._size_told = self._size

    async def _copy_entries(self) -> RemoteLedger:
        status = await ledger_status(self._mirror.store)
        ledger = await RemoteLedger.newest(self._connection)
        url, checkpoint = self._connection.address.http_url, ledger.checkpoint
        key = await self._signer(ledger, status)
        if (checkpoint.text, url) != (status.newest_checkpoint, status.mirror_of):
            if status.newest_checkpoint:
                await self._require_extension(Checkpoint.parse(status.newest_checkpoint), ledger)
            await self._mirror.aim_at(url, key, checkpoint)
        if status.size < ledger.head.size:
            with progress_bar("Reading the ledger", ledger.head.size - status.size) as bar:
                async for page, bodies in ledger.pages(status.size):
                    await self._mirror.add_entries(page, bodies, checkpoint)
                    bar.advance(len(page))
        self._size = ledger.head.size
        return ledger

    async def _signer(self, ledger: RemoteLedger, status: Status) -> str:
        """Return the checkpoint's key: a pinned one, or else the one that the mirror knows."""
        if self._keys or not status.mirror_key:
            key = await _pinned_signer(self._connection, ledger, self._keys)
        else:
            key = await signer_of(self._connection, ledger.checkpoint, [status.mirror_key])
        if status.mirror_key in (None, key):
            return key
        is_elsewhere = status.mirror_of != self._connection.address.http_url
        if is_elsewhere and lineage(status.origin) != lineage(ledger.head.origin):
            name = self._mirror.store.database.name
            raise BadInput(f"{name} is a mirror of another server, {status.mirror_of}")
        if not self._keys:
            raise HighcardError(
                f"the server's key has changed from {status.mirror_key}. "
                f"If its operator confirms the new one, go on with: --key {key}"
            )
        return key

    async def _require_extension(self, earlier: Checkpoint, ledger: RemoteLedger) -> None:
        extends = await ledger.extends(earlier.head)
        continuity = Continuity.between(earlier.head, ledger.head, extends=extends)
        if not continuity.lost_nothing:
            raise await conflict(self._mirror.store, earlier, ledger, continuity)
        if continuity is Continuity.RESTORED:
            note(f"The server's ledger {continuity.told(earlier.head, ledger.head)}.")
