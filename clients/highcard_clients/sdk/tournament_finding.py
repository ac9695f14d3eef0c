"""Which tournament a user means by an id, the start of one, or `last`."""

from highcard.errors import UnknownGame
from highcard.streams.finding import Search, find_game
from highcard.tournaments.log import UnknownTournament


async def find_tournament(text: str, search: Search, where: str) -> str:
    """Ids are written and looked for as those of games are."""
    try:
        return await find_game(text, search, where, "tournament")
    except UnknownGame:
        raise UnknownTournament(text) from None
