"""Who is ahead: by points, then by the sum of `play` margins, then by the order of entry."""

from highcard.tournaments.events import Place
from highcard.tournaments.state import Tournament


def merit(tournament: Tournament, entrant: int) -> tuple[bool, int, int]:
    """Return what ranks an entrant; more is better. Those that an arena dropped come last."""
    tally = tournament.tallies[entrant]
    dropped = tournament.is_arena and entrant in tournament.withdrawals
    return not dropped, tally.half_points, tally.play


def ranking(tournament: Tournament) -> list[int]:
    return sorted(tournament.field, key=lambda entrant: merit(tournament, entrant), reverse=True)


def places(tournament: Tournament) -> tuple[Place, ...]:
    tallies = tournament.tallies
    return tuple(
        Place(entrant, tallies[entrant].half_points, tallies[entrant].play)
        for entrant in ranking(tournament)
    )
