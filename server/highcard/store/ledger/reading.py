"""The ledger for asynchronous code, which reads it beside other tables or as it writes."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Final

from sqlalchemy import Text, cast, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.errors import HighcardError
from highcard.ledger.entries import LedgerEntry, Numbered, ref_of
from highcard.ledger.tree import Subtree, TreeHead
from highcard.store.ledger import queries, tables
from highcard.store.ledger.queries import LedgerDamaged
from highcard.store.ledger.queries import Status as Status
from highcard.store.store import Store

PAGE: Final = 512


class Ledger:
    """The ledger as one connection sees it: a reader's snapshot, or a writer's transaction."""

    def __init__(self, connection: AsyncConnection) -> None:
        self.connection = connection

    async def status(self) -> Status:
        return await self.connection.run_sync(queries.status)

    async def head(self) -> TreeHead:
        return await self.connection.run_sync(queries.head, await self.status())

    async def extends(self, earlier: TreeHead) -> bool:
        return await self.connection.run_sync(queries.extends, await self.status(), earlier)

    async def hashes(self, subtrees: Sequence[Subtree]) -> list[bytes]:
        return await self.connection.run_sync(queries.hashes, subtrees)

    async def entries(self, start: int, stop: int) -> list[Numbered]:
        return await self.connection.run_sync(queries.entries, start, stop)

    async def about(self, refs: Iterable[str]) -> dict[str, list[Numbered]]:
        return await self.connection.run_sync(queries.about, refs)

    async def queued_about(self) -> dict[str, list[LedgerEntry]]:
        """The same for all that waits in the queue, apart from games."""
        queue, found = tables.queue.c, defaultdict(list)
        waiting = select(cast(queue.body, Text)).where(queue.game.is_(None))
        for text in await self.connection.scalars(waiting.order_by(queue.position)):
            if (entry := queued_entry(text)) and (ref := ref_of(entry)):
                found[ref].append(entry)
        return dict(found)

    async def queued_games(self, ids: Collection[str]) -> set[str]:
        game = tables.queue.c.game
        return set(await self.connection.scalars(select(game).where(game.in_(ids))))


@asynccontextmanager
async def reading_ledger(store: Store) -> AsyncIterator[Ledger]:
    require_ledger(store)
    async with store.database.reading() as connection:
        yield Ledger(connection)


async def ledger_status(store: Store) -> Status:
    require_ledger(store)
    return await store.database.read(queries.status)


async def entry_pages(store: Store) -> AsyncIterator[list[Numbered]]:
    """Yield the entries that there are now, in order. No snapshot outlives its page."""
    size = (await ledger_status(store)).size
    for start in range(0, size, PAGE):
        stop = min(start + PAGE, size)
        page = await store.database.read(partial(queries.entries, start=start, stop=stop))
        if start + len(page) < stop:
            raise LedgerDamaged(f"entry {start + len(page)} is missing")
        yield page


def require_ledger(store: Store) -> None:
    if not store.is_current:
        raise HighcardError(f"{store.database.name} has no ledger yet; run: highcard db upgrade")


def queued_entry(text: str | None) -> LedgerEntry | None:
    return queries.decoded((text or "").encode(), "an entry in its queue")
