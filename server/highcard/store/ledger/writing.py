"""Integrating the queue.

PostgreSQL commits out of order, so an entry cannot be numbered where it is queued. One integrator
at a time does that later, and grows the tree.
"""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from sqlalchemy import Text, bindparam, cast, delete, insert, select, update

from highcard.ledger.entries import (
    LedgerRestored,
    RecordWithdrawn,
    Sealing,
    decode_entry,
    encode_entry,
    ref,
    ref_of,
)
from highcard.ledger.origins import restored_origin
from highcard.ledger.tree import Frontier, leaf_hash
from highcard.store import admin_log, schema, withdrawals
from highcard.store.database import WriteConnection
from highcard.store.ledger import queries
from highcard.store.ledger.queries import decoded
from highcard.store.ledger.reading import PAGE, Ledger, Status
from highcard.store.ledger.records import sealings
from highcard.store.ledger_queue import queue_entries
from highcard.store.reservations import reservations
from highcard.store.store import UNFINISHED_GAMES, Store
from highcard.system.clock import timestamp

_queue: Final = schema.ledger_queue.c
_QUEUED: Final = (
    select(_queue.position, _queue.game, cast(_queue.body, Text))
    .order_by(_queue.position)
    .limit(PAGE)
)
_DEQUEUE: Final = delete(schema.ledger_queue).where(
    _queue.position.in_(bindparam("positions", expanding=True))
)
_LOCK: Final = select(schema.ledger.c.origin).with_for_update()
_TRY_LOCK: Final = select(schema.ledger.c.origin).with_for_update(skip_locked=True)
_OF_HIDDEN_TOURNAMENTS: Final = select(reservations.c.game).where(
    reservations.c.game.in_(bindparam("ids", expanding=True)),
    reservations.c.tournament,
    ~withdrawals.is_shown(reservations.c.scope),
    withdrawals.is_shown(reservations.c.game),
)


async def integrate(
    store: Store, *, wait: bool = True, on_page: Callable[[int], None] | None = None
) -> None:
    """Enter all that is queued. Unless told to `wait`, leave it to an integrator that is at it."""
    while True:
        entered = await _integrate_page(store, wait=wait)
        if on_page:
            on_page(entered)
        if entered < PAGE:
            return
        # A server that waits to write must get its turn.
        await asyncio.sleep(0.002)


async def start_new_origin(store: Store, origin: str) -> None:
    """Say that the database has gone back in time, unless another program just has."""
    async with store.database.writing() as writer:
        status = await lock(writer)
        if status.origin == origin:
            await _declare_restore(store, writer, status)


async def lock(writer: WriteConnection) -> Status:
    """Keep every other program from adding entries until the transaction ends."""
    await writer.connection.execute(_LOCK)
    return await Ledger(writer.connection).status()


async def append(
    store: Store, writer: WriteConnection, frontier: Frontier, bodies: Iterable[bytes]
) -> None:
    """Store entries after a frontier, which grows by them."""
    rows = []
    for body in bodies:
        position, about = frontier.size, ref_of(decode_entry(body))
        hashes = b"".join(frontier.append(leaf_hash(body)))
        rows.append((position, body.decode(), queries.subject(about) if about else None, hashes))
    await store.database.insert(writer, schema.ledger_entries, rows)


async def _integrate_page(store: Store, *, wait: bool) -> int:
    async with store.database.writing() as writer:
        connection, ledger = writer.connection, Ledger(writer.connection)
        if not (await connection.execute(_LOCK if wait else _TRY_LOCK)).all():
            return 0
        queued = (await connection.execute(_QUEUED)).all()
        if not queued:
            return 0
        status = await ledger.status()
        if status.mirror_of:
            return 0
        if status.is_backup:
            await _declare_restore(store, writer, status)
            status = await ledger.status()
        games = await sealings(store.database, connection, [g for _, g, _ in queued if g])
        # An entry goes in as it was queued, since a later release may have queued it.
        due = [
            encode_entry(games[game]) if game else (body or "").encode()
            for _, game, body in queued
            if not game or game in games
        ]
        bodies = await _not_yet_entered(ledger, due)
        await append(store, writer, await Frontier.of(ledger, status.size), bodies)
        await _hide_with_their_tournaments(store, writer, list(games))
        await connection.execute(_DEQUEUE, {"positions": [row[0] for row in queued]})
        return len(queued)


async def _not_yet_entered(ledger: Ledger, due: Sequence[bytes]) -> list[bytes]:
    """A record is entered once, though it may be stored again, as after it was pruned."""
    entries = [decoded(body, "an entry in its queue") for body in due]
    earlier = await ledger.about(entry.ref for entry in entries if isinstance(entry, Sealing))
    entered = {
        about
        for about, history in earlier.items()
        for _, one in history
        if isinstance(one, Sealing)
    }
    bodies = []
    for entry, body in zip(entries, due, strict=True):
        if isinstance(entry, Sealing):
            if entry.ref in entered:
                continue
            entered.add(entry.ref)
        bodies.append(body)
    return bodies


async def _hide_with_their_tournaments(
    store: Store, writer: WriteConnection, ids: list[str]
) -> None:
    """A cancelled tournament can be hidden while some of its games are still being played."""
    if ids and await writer.connection.scalar(_OF_HIDDEN_TOURNAMENTS, {"ids": ids}):
        await admin_log.lock(writer)
        due = (await writer.connection.scalars(_OF_HIDDEN_TOURNAMENTS, {"ids": ids})).all()
        await withdrawals.hide(store, writer, due)
        await queue_entries(writer, [RecordWithdrawn(timestamp(), ref(i), "hidden") for i in due])
        await admin_log.record(store, writer, "hide", due)


async def _declare_restore(store: Store, writer: WriteConnection, status: Status) -> None:
    """Games that are running now may have ended in the lost history, and shown their decks."""
    await writer.connection.execute(delete(schema.exposed_games))
    await writer.connection.execute(
        insert(schema.exposed_games).from_select(["game"], UNFINISHED_GAMES)
    )
    await admin_log.record(store, writer, "restore", [status.origin])
    frontier = await Frontier.of(Ledger(writer.connection), status.size)
    restored = encode_entry(LedgerRestored(timestamp(), status.origin))
    await append(store, writer, frontier, [restored])
    origin = restored_origin(status.origin, secrets.token_hex(5))
    await writer.connection.execute(update(schema.ledger).values(origin=origin, is_backup=False))
