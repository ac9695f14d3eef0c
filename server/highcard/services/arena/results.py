"""What an arena's rounds show. Entrants that were dropped are in none of the estimates."""

from collections import defaultdict
from itertools import combinations, pairwise
from typing import Final, NamedTuple

from highcard.players.intervals import Estimate, Sample
from highcard.services.arena.scoreboard import Conduct, Scoreboard
from highcard.tournaments.standings import ranking
from highcard.tournaments.state import Pair, Round
from highcard.tournaments.view import Standing, view_of

# Of a deal's share of the points.
_SHARE_VARIANCE: Final = 0.04


class Ranked(NamedTuple):
    standing: Standing
    conduct: Conduct
    # Of the points; and a game.
    share: Estimate | None
    margin: Estimate | None


class Match(NamedTuple):
    points: tuple[float, float]
    # The first one's, over the deals that both played out.
    deals: int
    margin: Estimate | None


class Results(NamedTuple):
    tournament: str
    deals: int
    # The best first.
    ranking: list[Ranked]
    # By the two names, in the order of entry.
    matches: dict[tuple[str, str], Match]
    # Neighbours in the ranking whose difference in points is too small to call.
    too_close: list[tuple[str, str]]
    winner: str | None
    # Of two entrants: the first one's margin in each run of `packs` turns.
    turns: list[Estimate]
    interrupted: bool


def results_of(board: Scoreboard, *, interrupted: bool) -> Results:
    plan, tournament = board.plan, board.tournament
    order = [entrant for entrant in ranking(tournament) if entrant not in tournament.withdrawals]
    shares, margins = defaultdict[int, Sample](Sample), defaultdict[int, Sample](Sample)
    pairs, leads = defaultdict[Pair, Sample](Sample), defaultdict[Pair, Sample](Sample)
    opponents = len(order) - 1
    for played in tournament.rounds if opponents > 0 else ():
        half_points, by_pair = _deal(played, set(order))
        against = defaultdict[int, list[float]](list)
        for (first, second), margin in by_pair.items():
            pairs[first, second].add(margin)
            against[first].append(margin)
            against[second].append(-margin)
        for entrant, own in against.items():
            margins[entrant].add(sum(own) / len(own))
        for entrant in order:
            shares[entrant].add(half_points[entrant] / (4 * opponents) - 0.5)
        for ahead, behind in pairwise(order):
            leads[ahead, behind].add((half_points[ahead] - half_points[behind]) / (8 * opponents))

    def of_points(sample: Sample) -> Estimate:
        if plan.until_sure:
            return sample.sequential(_SHARE_VARIANCE)
        return sample.fixed(doubt=0.25 / opponents)

    def share_of(entrant: int) -> Estimate:
        """The sample is of the share less a half, as the sequential interval needs."""
        mean, ends = of_points(shares[entrant])
        return Estimate(mean + 0.5, ends and (max(ends[0] + 0.5, 0), min(ends[1] + 0.5, 1)))

    by_margin = {entrant: board.estimate(sample) for entrant, sample in margins.items()}
    too_close = [pair for pair, lead in leads.items() if of_points(lead).sign <= 0]
    if opponents == 1:
        winner = next((entrant for entrant, own in by_margin.items() if own.sign > 0), None)
    else:
        winner = order[0] if leads and (order[0], order[1]) not in too_close else None
    names, view = [entrant.name for entrant in plan.entrants], view_of(tournament, {}, range(0))
    points = {match.names: match.points for match in view.matches}
    matches = {}
    for first, second in combinations(range(len(names)), 2):
        pair, sample = (names[first], names[second]), pairs.get((first, second), Sample())
        estimate = board.estimate(sample) if sample.count else None
        matches[pair] = Match(points.get(pair, (0, 0)), sample.count, estimate)
    return Results(
        tournament.id,
        board.deals,
        [
            Ranked(
                standing,
                board.conduct[one],
                share_of(one) if one in shares else None,
                by_margin.get(one),
            )
            for one, standing in zip(ranking(tournament), view.standings, strict=True)
        ],
        matches,
        [(names[ahead], names[behind]) for ahead, behind in too_close],
        None if winner is None else names[winner],
        list(map(board.estimate, board.by_turn if pairs else ())),
        interrupted,
    )


def _deal(played: Round, counted: set[int]) -> tuple[dict[int, int], dict[Pair, float]]:
    """Return each entrant's half points, and the margin of each pair that played it out."""
    half_points, margins = dict.fromkeys(counted, 0), {}
    for one, other in zip(played.pairings[::2], played.pairings[1::2], strict=True):
        there, back = one.result, other.result
        if there and back and counted.issuperset(one.entrants):
            for side, entrant in enumerate(one.entrants):
                half_points[entrant] += there.half_points[side] + back.half_points[1 - side]
            if there.scores and back.scores:
                lead = there.scores[0] - there.scores[1] + back.scores[1] - back.scores[0]
                margins[one.entrants[0], one.entrants[1]] = lead / 2
    return half_points, margins
