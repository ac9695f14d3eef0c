"""Carrying a ledger over when a database is copied."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from sqlalchemy import delete, exists, insert, select, update

from highcard.ledger.entries import ref
from highcard.ledger.tree import Frontier
from highcard.store import schema
from highcard.store.ledger import queries
from highcard.store.ledger.reading import PAGE, Ledger, Status, ledger_status, reading_ledger
from highcard.store.ledger.writing import append, lock
from highcard.store.ledger_upkeep import adding_to_ledger
from highcard.store.store import Store


@asynccontextmanager
async def carrying_ledger(source: Store, target: Store) -> AsyncIterator[bool]:
    """Surround the copying of records, and say whether the ledger goes along.

    An empty target takes the source's ledger and origin, and a later copy brings it up to date.
    Any other keeps its own ledger, in which the records are entered as they arrive. So does one
    that has the same origin and has gone further, as a database has beside its backup.
    """
    async with source.database.at_one_moment():
        before = await _take_over(source, target)
        if not before:
            async with adding_to_ledger(target):
                yield False
            return
        await _copy_entries(source, target, before.size)
        yield True
        await _unqueue_copied(target)
        if not before.mirror_of:
            await _copy_queue(source, target)
    # If the source has gone on meanwhile, this is a copy of its past, as a backup is.
    is_backup = before.is_backup or await ledger_status(source) != before
    async with target.database.writing() as writer:
        await writer.connection.execute(update(schema.ledger).values(is_backup=is_backup))


async def _take_over(source: Store, target: Store) -> Status | None:
    async with reading_ledger(source) as original, target.database.writing() as writer:
        theirs, ours, connection = await original.status(), await lock(writer), writer.connection
        has_games = await connection.scalar(select(exists().select_from(schema.seals)))
        if ours.size or ours.queued or ours.mirror_of or has_games:
            same_kind = (ours.origin, ours.mirror_of) == (theirs.origin, theirs.mirror_of)
            held = await Frontier.of(Ledger(connection), ours.size)
            if not (same_kind and await held.leads_to(await original.head(), original)):
                return None
        state = {column.name: getattr(theirs, column.name) for column in schema.ledger.columns}
        # Until the copy is whole it counts as a backup, in case somebody starts to use it.
        await connection.execute(update(schema.ledger).values(state | {"is_backup": True}))
        await connection.execute(delete(schema.ledger_awaited))
        awaited = await original.connection.execute(select(schema.ledger_awaited))
        await target.database.insert(writer, schema.ledger_awaited, awaited.all())
    return theirs


async def _copy_entries(source: Store, target: Store, size: int) -> None:
    async with reading_ledger(target) as ledger:
        frontier = await Frontier.of(ledger, (await ledger.status()).size)
    while frontier.size < size:
        page = partial(queries.bodies, start=frontier.size, stop=min(frontier.size + PAGE, size))
        if not (bodies := await source.database.read(page)):
            raise queries.LedgerDamaged(f"entry {frontier.size} is missing")
        async with target.database.writing() as writer:
            await append(target, writer, frontier, bodies)


async def _unqueue_copied(target: Store) -> None:
    """Copying a record has queued it again. Keep only the sealings that the entries lack."""
    queue, after = schema.ledger_queue.c, 0
    while True:
        async with target.database.writing() as writer:
            later = select(queue.position, queue.game).where(queue.position > after)
            page = await writer.connection.execute(later.order_by(queue.position).limit(PAGE))
            refs = {position: game and ref(game) for position, game in page}
            if not refs:
                return
            entered = await Ledger(writer.connection).about(filter(None, refs.values()))
            done = [position for position, one in refs.items() if not one or entered[one]]
            await writer.connection.execute(
                delete(schema.ledger_queue).where(queue.position.in_(done))
            )
        after = max(refs)


async def _copy_queue(source: Store, target: Store) -> None:
    """Queue what the source has queued, in its order. A stream that was not copied is left out."""
    queue = schema.ledger_queue.c
    queued = select(queue.game, queue.body).order_by(queue.position)
    rest = await source.database.read(lambda at: at.execute(queued).all())
    for start in range(0, len(rest), PAGE):
        rows = rest[start : start + PAGE]
        async with target.database.writing() as writer:
            connection = writer.connection
            copied = await Ledger(connection).queued_games([row.game for row in rows if row.game])
            await connection.execute(delete(schema.ledger_queue).where(queue.game.in_(copied)))
            if due := [row._asdict() for row in rows if not row.game or row.game in copied]:
                await connection.execute(insert(schema.ledger_queue), due)
