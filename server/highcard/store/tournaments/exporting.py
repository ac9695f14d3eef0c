"""A tournament's archive: its own log, and then the archive of each game that it decided."""

from collections.abc import AsyncGenerator
from typing import Final

from highcard.errors import Refusal
from highcard.store.store import Store
from highcard.store.tournaments.reading import EVENTS_A_PAGE, fetch, fetch_stored
from highcard.streams.log import read_game
from highcard.tournaments.log import archive_lines, read_tournament
from highcard.tournaments.state import Tournament

_GAMES_AT_ONCE: Final = 2


def require_ended(tournament: Tournament) -> None:
    if not tournament.ending:
        message = f"tournament {tournament.id} has not ended, so it has no archive"
        raise Refusal("not_finished", message)


async def export(store: Store, tournament_id: str) -> AsyncGenerator[bytes]:
    tournament = read_tournament(await fetch(store, tournament_id))
    require_ended(tournament)
    async for chunk in archive_of(store, tournament, with_games=True):
        yield chunk


async def archive_of(
    store: Store, tournament: Tournament, *, with_games: bool
) -> AsyncGenerator[bytes]:
    """Yield it in small parts. A game that is withdrawn is left out, which an audit reports."""
    for after in range(0, tournament.seq, EVENTS_A_PAGE):
        page = await fetch_stored(store, tournament.id, after, EVENTS_A_PAGE)
        yield b"".join(archive_lines(page.raw))
    game_ids = tournament.decided_games() if with_games else []
    for start in range(0, len(game_ids), _GAMES_AT_ONCE):
        games = await store.fetch(game_ids[start : start + _GAMES_AT_ONCE])
        yield b"".join(read_game(game.raw).archive() for game in games.values())
