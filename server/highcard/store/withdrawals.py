"""Hiding and pruning records, in the caller's transaction, and with no word to the ledger.

A withdrawn record has no derived rows, so no list shows it. A hidden one keeps its log. Ids that
the database does not hold are marked all the same, since a mirror may never have had them.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Table, delete, exists, select

from highcard.store import schema
from highcard.store.database import WriteConnection
from highcard.store.list_projection import derive_all, write_rows
from highcard.store.store import Store


def is_shown(record_id: ColumnElement[str]) -> ColumnElement[bool]:
    return ~exists().where(schema.withdrawals.c.id == record_id)


async def hide(store: Store, writer: WriteConnection, ids: Collection[str]) -> None:
    await _unmark(writer, ids)
    rows = [(record_id, "hidden", None, None) for record_id in set(ids)]
    await store.database.insert(writer, schema.withdrawals, rows)
    await _delete(writer, ids, *schema.LISTS)


async def unhide(store: Store, writer: WriteConnection, ids: Collection[str]) -> None:
    """Take back withdrawals of either kind. A damaged record comes back to no list."""
    await _unmark(writer, ids)
    await _delete(writer, ids, *schema.LISTS)
    listings, _ = derive_all((await store.fetch(ids, None, hidden=True)).values())
    await write_rows(store, writer, listings)


async def prune(store: Store, writer: WriteConnection, ids: Collection[str]) -> None:
    """Delete games, and keep only what lets each be known again."""
    events, seals, marks = schema.events.c, schema.seals.c, schema.withdrawals.c
    last_hash = select(store.database.as_bytes(events.hash)).where(events.game == seals.game)
    head = last_hash.order_by(events.seq.desc()).limit(1).scalar_subquery()
    rows = dict.fromkeys(ids, (None, None))
    for known in (
        select(marks.id, marks.head, marks.imported).where(marks.id.in_(ids)),
        select(seals.game, head, seals.imported).where(seals.game.in_(ids)),
    ):
        rows |= {row[0]: row[1:] for row in await writer.connection.execute(known)}
    await _unmark(writer, ids)
    pruned = [(game_id, "pruned", *rest) for game_id, rest in rows.items()]
    await store.database.insert(writer, schema.withdrawals, pruned)
    logs = (schema.events, schema.seals, schema.secrets)
    await _delete(writer, ids, *logs, *schema.LISTS)


async def _unmark(writer: WriteConnection, ids: Collection[str]) -> None:
    marks = schema.withdrawals
    await writer.connection.execute(delete(marks).where(marks.c.id.in_(ids)))


async def _delete(writer: WriteConnection, ids: Collection[str], *tables: Table) -> None:
    for table in tables:
        await writer.connection.execute(delete(table).where(table.c[0].in_(ids)))
