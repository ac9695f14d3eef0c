"""An arena's results as JSON. But for the tournament's id, the same seed gives the same bytes."""

import json
from itertools import combinations
from typing import Final

from highcard.tournaments.standings import ranking
from highcard.tournaments.view import view_of
from highcard_clients.cli.arena.findings import Findings, margin_estimate
from highcard_clients.cli.arena.rules import Plan
from highcard_clients.cli.arena.scoreboard import FirstFailure, Scoreboard
from highcard_clients.cli.arena.statistics import Estimate
from highcard_clients.cli.commands.teaching import MEMORY_MIB, MOVE_SECONDS
from highcard_clients.cli.output import command_line

_DECIMALS: Final = 4


def json_summary(board: Scoreboard, findings: Findings) -> str:
    plan, tournament = board.plan, board.tournament
    names = [entrant.name for entrant in plan.entrants]
    view = view_of(tournament, {}, range(0))
    points = {match.names: match.points for match in view.matches}
    standings = []
    for entrant, standing in zip(ranking(tournament), view.standings, strict=True):
        conduct = board.conduct[entrant]
        failure = conduct.first_failure
        standings.append(
            {
                "name": standing.name,
                "rank": standing.rank,
                "points": standing.points,
                "games": standing.games,
                "forfeits": conduct.forfeits if conduct.dropped else standing.forfeits,
                **_fields("share", "share_interval", findings.shares.get(entrant), shift=0.5),
                **_fields("margin", "margin_interval", findings.margins.get(entrant)),
                "dropped": conduct.dropped,
                "failure": failure
                and {"message": failure.deed, "replay": replay_command(plan, failure)},
            }
        )
    pairs = []
    for first, second in combinations(range(len(names)), 2):
        deals, margin = findings.pairs.get((first, second), (0, None))
        pair = names[first], names[second]
        estimate = _fields("margin", "interval", margin)
        pairs.append(
            {"names": pair, "deals": deals, **estimate, "points": points.get(pair, (0, 0))}
        )
    summary = {
        **({"tournament": tournament.id} if plan.store else {}),
        "seed": plan.rules.seed,
        "packs": plan.rules.packs,
        "deals": board.deals,
        "winner": None if findings.winner is None else names[findings.winner],
        "standings": standings,
        "pairs": pairs,
        "too_close": [[names[entrant] for entrant in pair] for pair in findings.too_close],
        "turns": [
            _fields("margin", "interval", margin_estimate(sample, plan))
            for sample in (board.by_turn if findings.pairs else ())
        ],
    }
    return json.dumps(summary) + "\n"


def replay_command(plan: Plan, failure: FirstFailure) -> str:
    rules = plan.rules
    entrants = [plan.entrants[entrant] for entrant in failure.pair]
    words = [one.spec if one.spec == one.name else f"{one.name}={one.spec}" for one in entrants]
    flags = ["--seed", str(rules.seed), "--only-deal", str(failure.deal)]
    for flag, value, default in (
        ("--packs", rules.packs, 1),
        ("--move-time", rules.move_seconds, MOVE_SECONDS),
        ("--memory", rules.memory_mib, MEMORY_MIB),
    ):
        flags += [] if value == default else [flag, f"{value:g}"]
    is_like_a_flag = any(word.startswith("-") for word in words)
    arguments = [*flags, "--", *words] if is_like_a_flag else [*words, *flags]
    return command_line("highcard", "arena", *arguments)


def _fields(
    mean: str, interval: str, estimate: Estimate | None, shift: float = 0
) -> dict[str, object]:
    def shown(value: float) -> float:
        return round(min(max(value + shift, 0), 1) if shift else value, _DECIMALS) + 0.0

    return {
        mean: estimate and shown(estimate.mean),
        interval: estimate and estimate.interval and [*map(shown, estimate.interval)],
    }
