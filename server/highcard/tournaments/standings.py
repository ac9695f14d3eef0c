"""Who is ahead, and who has won."""

from typing import Literal

from highcard.tournaments.events import Place
from highcard.tournaments.state import Tournament


def merit(tournament: Tournament, entrant: int) -> tuple[bool, bool, int, int]:
    """Return what ranks an entrant; more is better.

    Those who never played come last, and above them those who left. Someone whose first game is
    still to come keeps their place.
    """
    score, is_in = tournament.scores[entrant], entrant not in tournament.withdrawals
    may_yet_play = is_in and not (score.forfeits or tournament.ending)
    return score.has_played or may_yet_play, is_in, score.half_points, score.play


def ranking(tournament: Tournament) -> list[int]:
    return sorted(tournament.field, key=lambda entrant: merit(tournament, entrant), reverse=True)


def winners(tournament: Tournament) -> list[int]:
    """Of a finished tournament. Whoever left or never played cannot win, so there may be none."""
    merits = {entrant: merit(tournament, entrant) for entrant in tournament.active}
    best = max(merits.values(), default=None)
    return [one for one in merits if merits[one] == best and tournament.scores[one].has_played]


def won_on(tournament: Tournament) -> Literal["points", "play"] | None:
    """Return what put the winners of a finished tournament ahead of the rest."""
    if not (best := winners(tournament)):
        return None
    level = merit(tournament, best[0])[:-1]
    rivals = (one for one in tournament.active if one not in best)
    return "play" if any(merit(tournament, one)[:-1] == level for one in rivals) else "points"


def by_points(tournament: Tournament) -> list[int]:
    """Return the order that pairs a Swiss round and ends a log, and so is part of its format."""

    def key(entrant: int) -> tuple[bool, int, int]:
        score = tournament.scores[entrant]
        dropped = tournament.is_arena and entrant in tournament.withdrawals
        return not dropped, score.half_points, score.play

    return sorted(tournament.field, key=key, reverse=True)


def places(tournament: Tournament) -> tuple[Place, ...]:
    scores = tournament.scores
    return tuple(
        Place(entrant, scores[entrant].half_points, scores[entrant].play)
        for entrant in by_points(tournament)
    )
