"""The entry that a stored game should have. It is read from the events, never from a list."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final

from sqlalchemy import ColumnElement, Select, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.ledger.entries import GameSealed, game_sealed
from highcard.ledger.tree import HASH_BYTES
from highcard.store import schema
from highcard.store.database import Database
from highcard.streams.recorder import is_game_id

_ENDED_AT: Final = re.compile(rb'\{"at":"([0-9-]{10}T[0-9:.]{15}Z)"')
_UNKNOWN_TIME: Final = "1970-01-01T00:00:00.000000Z"


async def game_entries(
    database: Database, connection: AsyncConnection, ids: Sequence[str]
) -> dict[str, GameSealed]:
    """Return the entries of those of these games that are sealed.

    A damaged game gets one too, or it would hold up all that follow it. Unless its first event
    plainly says that it is listed, its id is left out.
    """
    entries = {}
    rows = await connection.execute(_statement(database), {"ids": ids}) if ids else ()
    for game_id, imported, first, last, head in rows:
        if is_game_id(game_id) and len(head or b"") == HASH_BYTES:
            ended = _ENDED_AT.match(last)
            at = ended[1].decode() if ended else _UNKNOWN_TIME
            unlisted = b'"unlisted":false' not in (first or b"")
            entries[game_id] = game_sealed(game_id, at, head, unlisted=unlisted, imported=imported)
    return entries


# A statement is a reference cycle, which a server would keep until it next collects.
@lru_cache(maxsize=2)
def _statement(database: Database) -> Select[Any, Any, Any, Any, Any]:
    events, seals = schema.events.c, schema.seals.c

    def of_event(column: ColumnElement[Any], order: ColumnElement[Any]) -> ColumnElement[Any]:
        of_game = select(database.as_bytes(column)).where(events.game == seals.game)
        return of_game.order_by(order).limit(1).scalar_subquery()

    return select(
        seals.game,
        seals.imported,
        of_event(events.body, events.seq),
        of_event(events.body, events.seq.desc()),
        of_event(events.hash, events.seq.desc()),
    ).where(seals.game.in_(bindparam("ids", expanding=True)))
