"""How the game of a pairing is set up."""

from highcard.game.commands import Settings
from highcard.tournaments.schedules import deal_seed
from highcard.tournaments.state import Pair, Tournament


def table_settings(tournament: Tournament, round_number: int, pair: Pair) -> Settings:
    settings = tournament.settings
    bots = sum(tournament.entrants[entrant].bot is not None for entrant in pair)
    if settings.seed is not None:
        seed = deal_seed(settings.seed, round_number)
        return Settings(
            options={"packs": settings.packs}, bots=bots, seed=seed, unlisted=settings.unlisted
        )
    return Settings(
        options={"packs": settings.packs},
        bots=bots,
        clock_ms=settings.clock_ms,
        pace_ms=settings.pace_ms,
        unlisted=settings.unlisted,
    )
