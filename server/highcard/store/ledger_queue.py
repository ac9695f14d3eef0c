"""Queueing an entry in the transaction that stores what it is about."""

from collections.abc import Iterable
from typing import Final

from sqlalchemy import insert

from highcard.ledger.entries import LedgerEntry, encode_entry
from highcard.store import schema
from highcard.store.database import WriteConnection

_ENQUEUE: Final = insert(schema.ledger_queue)


async def queue_entries(writer: WriteConnection, entries: Iterable[LedgerEntry]) -> None:
    """A sealed stream needs none of this, since the database queues it."""
    if rows := [{"body": encode_entry(entry).decode()} for entry in entries]:
        await writer.connection.execute(_ENQUEUE, rows)
