"""The databases that an embedded server may play on."""

from contextlib import suppress

from highcard.errors import UnknownGame
from highcard.store.database import NoDatabase
from highcard.store.opening import open_store
from highcard_clients.cli.hosting.embedded import with_spares
from highcard_clients.cli.options import database_of
from highcard_clients.sdk import saved_seats
from highcard_clients.sdk.address import Address


async def own_databases(address: Address, game: str | None) -> list[str | None]:
    """Return them all for a new game, or the one that holds this game against bots alone.

    A game with other people is left alone, since their server may be about to come back.
    """
    databases = with_spares(database_of(None))
    if game is None:
        return databases
    ours = sum(seat.game == game for seat in saved_seats.remembered(address))
    for db in databases:
        with suppress(NoDatabase, UnknownGame):
            async with open_store(db) as store:
                created = (await store.log(game)).state.created
                if created.bots + ours == created.seats:
                    return [db]
    return []
