"""The games and tournaments that entries are about."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.ledger.entries import GameSealed, Sealing
from highcard.store import schema
from highcard.store.ledger.reading import PAGE
from highcard.store.ledger.sealed_games import game_entries
from highcard.store.store import Store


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
    return dict(found.tuples().all())
