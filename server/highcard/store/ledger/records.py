"""The games and tournaments that entries are about."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.ledger.batches import Packed
from highcard.ledger.entries import GameSealed, Sealing
from highcard.record.signing import Seal
from highcard.store import schema
from highcard.store.database import Database
from highcard.store.ledger.reading import PAGE, reading_ledger
from highcard.store.ledger.sealed_games import game_entries
from highcard.store.store import Store
from highcard.store.withdrawals import is_shown


async def games_after(
    store: Store, connection: AsyncConnection, after: str
) -> tuple[Mapping[str, Sealing], str | None]:
    """Return the entries that a page of games should have, and the id to go on after."""
    game = schema.seals.c.game
    ids = (
        await connection.scalars(select(game).where(game > after).order_by(game).limit(PAGE))
    ).all()
    return await game_entries(store.database, connection, ids), ids[-1] if ids else None


async def due_entries(
    store: Store, connection: AsyncConnection, entries: Iterable[Sealing]
) -> Mapping[str, Sealing]:
    """Return the entries that the stored records of these listed entries should have."""
    games = [entry.game for entry in entries if isinstance(entry, GameSealed) and entry.game]
    return await game_entries(store.database, connection, games)


async def withdrawals_of(connection: AsyncConnection, ids: Collection[str]) -> dict[str, str]:
    rows = schema.withdrawals.c
    found = await connection.execute(select(rows.id, rows.reason).where(rows.id.in_(ids)))
    return dict(found.all())


async def shown_logs(store: Store, start: int, stop: int) -> dict[int, Packed]:
    """Return the logs of the listed entries in a range, apart from those that are withdrawn."""
    async with reading_ledger(store) as ledger:
        entries = await ledger.entries(start, stop)
        games = {one.game: at for at, one in entries if isinstance(one, GameSealed) and one.game}
        rows = await ledger.connection.execute(_packed_games(store.database), {"ids": list(games)})
    return {
        games[game_id]: Packed(events, Seal(str(key), str(signature)))
        for game_id, key, signature, events in rows
        if events
    }


@lru_cache(maxsize=2)
def _packed_games(database: Database) -> Select[Any, Any, Any, Any]:
    """The database joins the lines, which spares the event loop an object for each event."""
    events, seals = schema.events.c, schema.seals.c
    log = select(events.body).where(events.game == seals.game).order_by(events.seq)
    lines = func.aggregate_strings(log.correlate(schema.seals).subquery().c.body, "\n")
    packed = select(database.as_bytes(lines)).scalar_subquery()
    return select(seals.game, seals.key, seals.signature, packed).where(
        seals.game.in_(bindparam("ids", expanding=True)), is_shown(seals.game)
    )
