"""Choosing the next game to show, for someone who just wants to watch."""

from collections.abc import Sequence

from highcard.errors import HighcardError
from highcard.game.commands import ANY
from highcard.protocol.summary import Summary
from highcard_clients.sdk import Client


async def next_on_tv(client: Client, after: str | None) -> str:
    """Wait until another game is being played, and return it."""
    async for games in client.lobby(ruleset=ANY):
        ranked = [game.id for game in _best_first(games)]
        # Round and round, so that asking for the next reaches every game.
        start = ranked.index(after) + 1 if after in ranked else 0
        if others := [game for game in ranked[start:] + ranked[:start] if game != after]:
            return others[0]
    raise HighcardError("the connection was closed")


def _best_first(games: Sequence[Summary]) -> list[Summary]:
    def merit(game: Summary) -> tuple[bool, int, str]:
        people = sum(not player.bot for player in game.players)
        # Without a clock, a game of people may stand still for hours.
        return bool(game.clock or not people), people, game.created_at

    return sorted((game for game in games if game.status == "playing"), key=merit, reverse=True)
