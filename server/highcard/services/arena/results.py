"""What an arena's rounds show. Entrants that were dropped are in none of the estimates."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise
from statistics import fmean
from typing import Final, NamedTuple

from highcard.players.intervals import Estimate, Sample
from highcard.services.arena.scoreboard import Conduct, Scoreboard, mean_scores
from highcard.tournaments.schedules import arena_groups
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
    score: Estimate | None


class Match(NamedTuple):
    points: tuple[float, float]
    # The first one's, over the deals that both played out.
    deals: int
    margin: Estimate | None


class Results(NamedTuple):
    tournament: str
    deals: int
    # Those that count.
    games: int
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
    shares, margins, scores = (defaultdict[int, Sample](Sample) for _ in range(3))
    pairs, leads = defaultdict[Pair, Sample](Sample), defaultdict[Pair, Sample](Sample)
    seats = plan.conditions.seats
    groups = arena_groups(range(len(order)), seats, 1) if len(order) > 1 else []
    # In each deal: the groups that one entrant is in, and the half points that it could win.
    tables = sum(0 in group for group in groups)
    most = 2 * (seats - 1) * seats * tables
    for played in tournament.rounds if groups else ():
        half_points, played_out = _deal(played, seats, set(order))
        own, by_pair = defaultdict[int, list[float]](list), defaultdict[Pair, list[float]](list)
        against = defaultdict[int, list[float]](list)
        for means in played_out:
            for entrant, score in means.items():
                own[entrant].append(score)
            for first, second in combinations(means, 2):
                margin = board.lead(means[first], means[second])
                by_pair[first, second].append(margin)
                against[first].append(margin)
                against[second].append(-margin)
        for pair, values in by_pair.items():
            pairs[pair].add(fmean(values))
        for entrant, values in against.items():
            margins[entrant].add(fmean(values))
            scores[entrant].add(fmean(own[entrant]))
        for entrant in order:
            shares[entrant].add(half_points[entrant] / most - 0.5)
        for ahead, behind in pairwise(order):
            leads[ahead, behind].add((half_points[ahead] - half_points[behind]) / (2 * most))

    def of_points(sample: Sample) -> Estimate:
        if plan.until_sure:
            return sample.sequential(_SHARE_VARIANCE)
        return sample.fixed(doubt=0.25 / tables)

    def share_of(entrant: int) -> Estimate:
        """The sample is of the share less a half, as the sequential interval needs."""
        mean, ends = of_points(shares[entrant])
        return Estimate(mean + 0.5, ends and (max(ends[0] + 0.5, 0), min(ends[1] + 0.5, 1)))

    by_margin = {entrant: board.estimate(sample) for entrant, sample in margins.items()}
    too_close = [pair for pair, lead in leads.items() if of_points(lead).sign <= 0]
    if len(order) == 2:
        winner = next((entrant for entrant, own in by_margin.items() if own.sign > 0), None)
    else:
        winner = order[0] if leads and (order[0], order[1]) not in too_close else None
    names, view = [entrant.name for entrant in plan.entrants], view_of(tournament, {}, range(0))
    points = {match.names: match.points for match in view.matches}
    matches = {}
    for first, second in combinations(range(len(names)), 2):
        named, sample = (names[first], names[second]), pairs.get((first, second), Sample())
        estimate = board.estimate(sample) if sample.count else None
        matches[named] = Match(points.get(named, (0, 0)), sample.count, estimate)
    return Results(
        tournament.id,
        board.deals,
        board.deals * len(groups) * seats,
        [
            Ranked(
                standing,
                board.conduct[one],
                share_of(one) if one in shares else None,
                by_margin.get(one),
                scores[one].fixed() if one in scores else None,
            )
            for one, standing in zip(ranking(tournament), view.standings, strict=True)
        ],
        matches,
        [(names[ahead], names[behind]) for ahead, behind in too_close],
        None if winner is None else names[winner],
        list(map(board.estimate, board.by_turn if pairs else ())),
        interrupted,
    )


def _deal(
    played: Round, seats: int, counted: set[int]
) -> tuple[Counter[int], list[dict[int, float]]]:
    """Return each entrant's half points, and the mean scores of each group."""
    half_points, means = Counter[int](), []
    for at in range(0, len(played.pairings), seats):
        games = played.pairings[at : at + seats]
        group, results = games[0].entrants, [game.result for game in games if game.result]
        if all(entrant < 0 or entrant in counted for entrant in group):
            for game, result in zip(games, results, strict=True):
                half_points.update(dict(zip(game.entrants, result.half_points, strict=True)))
            means.append(mean_scores(group, results))
    return half_points, means
