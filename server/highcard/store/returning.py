"""Pruned games that are stored again, as by `import`."""

from collections.abc import Collection, Sequence
from typing import Final

from msgspec.structs import replace
from sqlalchemy import bindparam, delete, select

from highcard.ledger.entries import RecordRestored, ref
from highcard.store import schema
from highcard.store.database import Conflict, Database, WriteConnection
from highcard.store.ledger.queue import queue_entries
from highcard.streams.log import Log
from highcard.system.clock import timestamp

_marks: Final = schema.withdrawals.c
_AMONG: Final = _marks.id.in_(bindparam("ids", expanding=True)) & (_marks.reason == "pruned")
_PRUNED: Final = select(_marks.id, _marks.head, _marks.imported).where(_AMONG)
_UNMARK: Final = delete(schema.withdrawals).where(_AMONG)


async def pruned_heads(database: Database, ids: Collection[str]) -> dict[str, bytes | None]:
    """Return the last hash of each of these games that was pruned."""
    rows = await database.read(lambda at: at.execute(_PRUNED, {"ids": list(ids)}).all())
    return {row.id: row.head for row in rows}


async def take_back_pruned(writer: WriteConnection, logs: Sequence[Log]) -> Sequence[Log]:
    """Restore those of these games that were pruned, and return all as they are to be stored.

    A game comes back as its entry in the ledger has it: one that was played here is no import.
    """
    by_id = {log.state.id: log for log in logs}
    pruned = (await writer.connection.execute(_PRUNED, {"ids": list(by_id)})).all()
    if not pruned:
        return logs
    for game_id, head, imported in pruned:
        if head != by_id[game_id].entries[-1].hash:
            raise Conflict(f"a different game with the id {game_id} was pruned from this database")
        by_id[game_id] = replace(by_id[game_id], imported=imported)
    await writer.connection.execute(_UNMARK, {"ids": list(by_id)})
    await queue_entries(writer, [RecordRestored(timestamp(), ref(row.id)) for row in pruned])
    return list(by_id.values())
