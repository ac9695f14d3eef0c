"""The databases that an embedded server may play on."""

from highcard.game.events import GameCreated
from highcard.services.database_source import game_in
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
        if view := await game_in(db, game):
            created = view.events[0]
            if isinstance(created, GameCreated) and created.bots + ours == created.seats:
                return [db]
    return []
