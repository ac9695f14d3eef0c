"""What an arena's rounds show, beyond the tournament's own standings."""

from collections import defaultdict
from itertools import pairwise
from typing import Final, NamedTuple

from highcard.tournaments.standings import ranking
from highcard.tournaments.state import Pair, Round
from highcard_clients.cli.arena.rules import Plan
from highcard_clients.cli.arena.scoreboard import Scoreboard
from highcard_clients.cli.arena.statistics import Estimate, Sample

# Of a deal's margin with one pack, and of a deal's share of the points.
_MARGIN_VARIANCE: Final = 400
_SHARE_VARIANCE: Final = 0.04


class Findings(NamedTuple):
    """Entrants go by number, and those that were dropped are in none of it."""

    # The best first.
    order: list[int]
    # The share of the points, less a half; and the margin a game.
    shares: dict[int, Estimate]
    margins: dict[int, Estimate]
    # For the first of each pair, in the order of entry: the deals played out, and its margin.
    pairs: dict[Pair, tuple[int, Estimate]]
    # Neighbours in the ranking whose difference in points is too small to call.
    too_close: list[Pair]
    winner: int | None


def margin_estimate(sample: Sample, plan: Plan) -> Estimate:
    variance = _MARGIN_VARIANCE * plan.rules.packs
    return sample.sequential(variance) if plan.until_sure else sample.fixed()


def findings_of(board: Scoreboard) -> Findings:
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

    def share_estimate(sample: Sample) -> Estimate:
        if plan.until_sure:
            return sample.sequential(_SHARE_VARIANCE)
        return sample.fixed(doubt=0.25 / opponents)

    by_margin = {entrant: margin_estimate(sample, plan) for entrant, sample in margins.items()}
    too_close = [pair for pair, lead in leads.items() if share_estimate(lead).sign <= 0]
    if opponents == 1:
        winner = next((entrant for entrant, own in by_margin.items() if own.sign > 0), None)
    else:
        winner = order[0] if leads and (order[0], order[1]) not in too_close else None
    return Findings(
        order,
        {entrant: share_estimate(sample) for entrant, sample in shares.items()},
        by_margin,
        {pair: (sample.count, margin_estimate(sample, plan)) for pair, sample in pairs.items()},
        too_close,
        winner,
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
                margins[one.entrants] = lead / 2
    return half_points, margins
