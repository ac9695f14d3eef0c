"""The databases that an embedded server may play on."""

from highcard.errors import BadInput
from highcard.game.events import GameCreated
from highcard.services.database_source import game_in
from highcard_clients.cli.hosting.embedded import with_spares
from highcard_clients.cli.options import database_of
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
from highcard_clients.sdk import saved_seats
from highcard_clients.sdk.address import Address


async def own_databases(
    address: Address, game: str | None, named: str | None, flag: RulesetFlag
) -> list[str | None]:
    """Return them all for a new game, or the one that holds this game against bots alone.

    A game with other people is left alone, since their server may be about to come back.
    """
    databases: list[str | None] = [named] if named else with_spares(database_of(None))
    if game is None:
        return databases
    ours = sum(seat.game == game for seat in saved_seats.remembered(address))
    for db in databases:
        view = await game_in(db, game)
        if not (view and isinstance(created := view.events[0], GameCreated)):
            continue
        # A server that lacked the rules would abort the game.
        if not (view.has_ended or flag.code_of(created.ruleset)):
            raise BadInput(f"this is a game of {created.ruleset}: add --ruleset and its file")
        if created.bots + ours == created.seats:
            return [db]
    return databases if named else []
