"""Carrying a ledger over when a database is copied."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from sqlalchemy import delete, exists, insert, select, update

from highcard.ledger.entries import GameSealed, TournamentSealed, encode_entry, ref
from highcard.ledger.tree import Frontier
from highcard.store import schema
from highcard.store.database import WriteConnection
from highcard.store.ledger import queries, tables
from highcard.store.ledger.reading import PAGE, Ledger, Status, queued_entry, reading_ledger
from highcard.store.ledger.upkeep import adding_to_ledger
from highcard.store.ledger.writing import append, lock
from highcard.store.store import Store

# A row of the queue: a game, or else an entry's text.
_Queued = tuple[str | None, str | None]


@asynccontextmanager
async def carrying_ledger(
    source: Store, target: Store, *, as_backup: bool = False
) -> AsyncIterator[bool]:
    """Surround the copying of records, and say whether the ledger goes along.

    An empty target takes the source's ledger and origin, and a later copy brings it up to date.
    Any other keeps its own ledger, in which the records are entered as they arrive. So does one
    that has the same origin and has gone further, as a database has beside its backup.
    """
    before = await _take_over(source, target) if source.is_current else None
    if not before:
        async with adding_to_ledger(target):
            yield False
        return
    await _copy_entries(source, target, before.size)
    yield True
    await _unqueue_copied(target)
    async with reading_ledger(source) as original, target.database.writing() as writer:
        size = (await original.status()).size
        if not before.mirror_of:
            await _queue_the_rest(original, range(before.size, size), writer)
        # What the source has entered meanwhile, the target may enter in another order.
        is_backup = as_backup or before.is_backup or size > before.size
        await writer.connection.execute(update(tables.state).values(is_backup=is_backup))


async def _take_over(source: Store, target: Store) -> Status | None:
    async with reading_ledger(source) as original, target.database.writing() as writer:
        theirs, ours, connection = await original.status(), await lock(writer), writer.connection
        has_games = await connection.scalar(select(exists().select_from(schema.seals)))
        if ours.size or ours.queued or ours.mirror_of or has_games:
            same_kind = (ours.origin, ours.mirror_of) == (theirs.origin, theirs.mirror_of)
            held = await Frontier.of(Ledger(connection), ours.size)
            if not (same_kind and await held.leads_to(await original.head(), original)):
                return None
        state = {column.name: getattr(theirs, column.name) for column in tables.state.columns}
        # Until the copy is whole it counts as a backup, in case somebody starts to use it.
        await connection.execute(update(tables.state).values(state | {"is_backup": True}))
        await connection.execute(delete(tables.awaited))
        awaited = await original.connection.execute(select(tables.awaited))
        await target.database.insert(writer, tables.awaited, awaited.all())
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
    queue, after = tables.queue.c, 0
    while True:
        async with target.database.writing() as writer:
            later = select(queue.position, queue.game, queue.body).where(queue.position > after)
            page = await writer.connection.execute(later.order_by(queue.position).limit(PAGE))
            refs = {position: _sealed_ref(game, body) for position, game, body in page}
            if not refs:
                return
            entered = await Ledger(writer.connection).about(filter(None, refs.values()))
            done = [position for position, one in refs.items() if not one or entered[one]]
            await writer.connection.execute(delete(tables.queue).where(queue.position.in_(done)))
        after = max(refs)


async def _queue_the_rest(original: Ledger, newer: range, writer: WriteConnection) -> None:
    """Queue what the source has entered or queued beyond the copied entries, in its order."""
    rest: list[_Queued] = []
    for _, entry in await original.entries(newer.start, newer.stop):
        if isinstance(entry, GameSealed):
            # An unlisted one cannot be named, and keeps the place that its copy took.
            rest += [(entry.game, None)] if entry.game else []
        elif entry:
            rest.append((None, encode_entry(entry).decode()))
    queue = tables.queue.c
    queued = select(queue.game, queue.body).order_by(queue.position)
    rest += [(game, body) for game, body in await original.connection.execute(queued)]
    for start in range(0, len(rest), PAGE):
        await _move_to_end(rest[start : start + PAGE], writer)


async def _move_to_end(rows: Sequence[_Queued], writer: WriteConnection) -> None:
    """A record is left out unless the copy holds it sealed, in which case it has queued it."""
    copied = await Ledger(writer.connection).queued_games([game for game, _ in rows if game])
    await writer.connection.execute(delete(tables.queue).where(tables.queue.c.game.in_(copied)))
    due = [
        {"game": game, "body": body}
        for game, body in rows
        if game in copied or not _sealed_ref(game, body)
    ]
    if due:
        await writer.connection.execute(insert(tables.queue), due)


def _sealed_ref(game: str | None, body: str | None) -> str | None:
    if game:
        return ref(game)
    entry = queued_entry(body)
    return entry.ref if isinstance(entry, TournamentSealed) else None
