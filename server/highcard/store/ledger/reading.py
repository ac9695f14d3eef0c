"""The ledger for asynchronous code, which reads it beside other tables or as it writes."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Final

from sqlalchemy import LargeBinary, Text, cast, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.ledger.entries import LedgerEntry, Numbered, Sealing, decode_entry, ref_of
from highcard.ledger.inclusion import entry_fault
from highcard.ledger.tree import Frontier, Subtree, TreeHead, leaf_hash
from highcard.store import schema
from highcard.store.ledger import queries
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
        queue, found = schema.ledger_queue.c, defaultdict(list)
        waiting = select(cast(queue.body, Text)).where(queue.game.is_(None))
        for text in await self.connection.scalars(waiting.order_by(queue.position)):
            if (entry := queued_entry(text)) and (ref := ref_of(entry)):
                found[ref].append(entry)
        return dict(found)

    async def queued_games(self, ids: Collection[str]) -> set[str]:
        game = schema.ledger_queue.c.game
        return set(await self.connection.scalars(select(game).where(game.in_(ids))))

    async def awaited(self, positions: Collection[int]) -> dict[int, bool]:
        """Return those that a mirror has yet to fetch, and whether its server withheld each."""
        awaited = select(schema.ledger_awaited).where(
            schema.ledger_awaited.c.position.in_(positions)
        )
        return {row.position: row.withheld for row in await self.connection.execute(awaited)}

    async def checked_page(self, frontier: Frontier, size: int) -> list[Numbered]:
        """Grow a tree by the next entries, and raise unless the stored hashes are the same."""
        rows, stop, page = schema.ledger_entries.c, min(frontier.size + PAGE, size), []
        stored = await self.connection.execute(
            select(
                rows.position, cast(rows.body, Text), rows.subject, cast(rows.hashes, LargeBinary)
            )
            .where(rows.position >= frontier.size, rows.position < stop)
            .order_by(rows.position)
        )
        for position, text, subject, hashes in stored:
            if position != frontier.size:
                break
            entry = _checked_entry(position, text, subject)
            if hashes != b"".join(frontier.append(leaf_hash(text.encode()))):
                raise LedgerDamaged(f"entry {position} does not match its hashes")
            page.append(Numbered(position, entry))
        if frontier.size < stop:
            raise LedgerDamaged(f"entry {frontier.size} is missing")
        return page


def _checked_entry(position: int, text: str, subject: int | None) -> LedgerEntry | None:
    try:
        entry = decode_entry(text.encode())
    except ValueError:
        raise LedgerDamaged(f"entry {position} cannot be read") from None
    about = ref_of(entry)
    if about and subject != queries.subject(about):
        raise LedgerDamaged(f"entry {position} is filed under another's ref")
    if isinstance(entry, Sealing) and (fault := entry_fault(entry)):
        raise LedgerDamaged(f"entry {position} is malformed: {fault}")
    return entry


@asynccontextmanager
async def reading_ledger(store: Store) -> AsyncIterator[Ledger]:
    async with store.database.reading() as connection:
        yield Ledger(connection)


async def ledger_status(store: Store) -> Status:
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


def queued_entry(text: str | None) -> LedgerEntry | None:
    return queries.decoded((text or "").encode(), "an entry in its queue")
