"""A tournament's archive: its own log, and then the archive of each game that it decided."""

from collections.abc import AsyncGenerator
from typing import Final

from highcard.errors import Refusal
from highcard.rulesets.formats import read_game
from highcard.store.store import Store
from highcard.streams.many_archives import withdrawal_line
from highcard.tournaments.state import Tournament

# A server reads so many of a tournament's events between plays.
EVENTS_A_PAGE: Final = 300
_GAMES_AT_ONCE: Final = 2


def require_ended(tournament: Tournament) -> None:
    if not tournament.ending:
        message = f"tournament {tournament.id} has not ended, so it has no archive"
        raise Refusal("not_finished", message)


async def archive_of(
    store: Store, tournament: Tournament, *, with_games: bool
) -> AsyncGenerator[bytes]:
    """Yield it in small parts. A line stands for each game that is withdrawn."""
    for after in range(0, tournament.seq, EVENTS_A_PAGE):
        page = await store.page(tournament.id, "tournament", after, EVENTS_A_PAGE)
        yield b"".join(page.raw.archive_lines())
    game_ids = tournament.decided_games() if with_games else []
    for start in range(0, len(game_ids), _GAMES_AT_ONCE):
        games = await store.fetch(wanted := game_ids[start : start + _GAMES_AT_ONCE])
        yield b"".join(read_game(game.raw).archive() for game in games.values())
        if len(games) < len(wanted):
            withdrawn = await store.withdrawn(set(wanted) - games.keys())
            yield b"".join(withdrawal_line(*one) + b"\n" for one in withdrawn.items())
