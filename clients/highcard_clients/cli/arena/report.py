"""An arena's results for people. What differs from run to run is kept for standard error."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Final

from highcard.text.wording import counted, one_line
from highcard.tournaments.standings import ranking
from highcard.tournaments.view import view_of
from highcard_clients.cli.arena.findings import Findings, margin_estimate
from highcard_clients.cli.arena.scoreboard import Scoreboard
from highcard_clients.cli.arena.statistics import Estimate
from highcard_clients.cli.arena.summary import replay_command
from highcard_clients.cli.columns import columns
from highcard_clients.cli.output import command_on

_WIDTH: Final = 79
_BAR_WIDTH: Final = 20
_CROSS_TABLE_COLUMNS: Final = 12


def results(board: Scoreboard, findings: Findings) -> str:
    plan, games = board.plan, sum(tally.games for tally in board.tournament.tallies) // 2
    heading = (
        f"{len(plan.entrants)} entrants, {counted(board.deals, 'deal')} from both seats, "
        f"{counted(games, 'game')} that count, seed {plan.rules.seed}"
    )
    paragraphs = [
        [heading],
        _ranking(board, findings),
        [line for sentence in _verdicts(board, findings) for line in wrap(sentence, _WIDTH)],
        *(_cross_tables(board, findings) if len(findings.order) > 2 else ()),
        _turns(board) if findings.pairs and board.by_turn else [],
        list(_forfeits(board)),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def asides(board: Scoreboard, db: str | None, *, with_forfeits: bool) -> Iterator[str]:
    yield from _forfeits(board) if with_forfeits else ()
    entrants = [(board.plan.entrants[one], board.conduct[one]) for one in ranking(board.tournament)]
    rows = [
        (entrant.name, _time(timing.seconds / timing.moves), _time(timing.slowest))
        for entrant, conduct in entrants
        if (timing := conduct.timing).moves
    ]
    if rows:
        yield ""
        yield from columns([("Time a move", "Mean", "Slowest"), *rows], "<>>")
    if board.plan.store:
        yield ""
        for entrant, conduct in entrants:
            if failure := conduct.first_failure:
                replay = command_on(db, "replay", failure.game_id)
                yield f"{entrant.name}'s first forfeit: {replay}"
        yield f"tournament {board.tournament.id}"
        yield f"verify it with: {command_on(db, 'audit', board.tournament.id)}"


def _ranking(board: Scoreboard, findings: Findings) -> list[str]:
    rows: list[tuple[str, ...]] = [
        ("", "Entrant", "Points", "Share", "95% interval", "Margin", "95% interval", "Forfeits")
    ]
    standings = view_of(board.tournament, {}, range(0)).standings
    for entrant, standing in zip(ranking(board.tournament), standings, strict=True):
        conduct = board.conduct[entrant]
        if conduct.dropped:
            rows.append(("", standing.name, "dropped", *[""] * 4, f"{conduct.forfeits:,}"))
            continue
        points = f"{standing.points:,.1f}"
        estimates = *_share(findings.shares.get(entrant)), *_margin(findings.margins.get(entrant))
        rows.append(
            (str(standing.rank), standing.name, points, *estimates, f"{standing.forfeits:,}")
        )
    return columns(rows, "><>>>>>>")


def _verdicts(board: Scoreboard, findings: Findings) -> Iterator[str]:
    names = [entrant.name for entrant in board.plan.entrants]
    if len(findings.order) < 2:
        yield "Too few entrants are left for a ranking."
    elif len(findings.order) == 2:
        first, second = (names[entrant] for entrant in findings.order)
        if findings.winner is None:
            yield "The difference in margin is too small to call."
        else:
            margin = findings.margins[findings.winner].mean
            yield f"{names[findings.winner]} is ahead on margin, by {margin:.1f} a game."
        if findings.too_close:
            yield "The difference in points is too small to call."
        else:
            yield f"{first} wins more games than {second}."
    elif findings.too_close:
        chains: list[list[int]] = []
        for ahead, behind in findings.too_close:
            if not (chains and chains[-1][-1] == ahead):
                chains.append([ahead])
            chains[-1].append(behind)
        close = "; ".join(" ~ ".join(names[entrant] for entrant in chain) for chain in chains)
        yield f"Between these neighbours the difference in points is too small to call: {close}."
    else:
        yield "Each entrant is clearly ahead of the next."


def _cross_tables(board: Scoreboard, findings: Findings) -> Iterator[list[str]]:
    def cell(row: int, column: int) -> str:
        found = findings.pairs.get((min(row, column), max(row, column)))
        if not found:
            return "· "
        margin = round(found[1].mean if row < column else -found[1].mean)
        return f"{margin:+}{'*' if found[1].sign else ' '}" if margin else "0 "

    places = [*enumerate(findings.order, 1)]
    yield ["Margin a game of each row over each column; a * is more than luck would explain"]
    for start in range(0, len(places), _CROSS_TABLE_COLUMNS):
        shown = places[start : start + _CROSS_TABLE_COLUMNS]
        rows = [
            (str(place), board.plan.entrants[row].name, *(cell(row, one) for _, one in shown))
            for place, row in places
        ]
        yield columns(
            [("", "", *(f"{place} " for place, _ in shown)), *rows], "><" + ">" * len(shown)
        )


def _turns(board: Scoreboard) -> list[str]:
    first, second = (entrant.name for entrant in board.plan.entrants)
    step = board.plan.rules.packs
    gains = [margin_estimate(sample, board.plan) for sample in board.by_turn]
    longest = max(1, *(abs(gain.mean) for gain in gains))
    rows = [("Turn", "Margin", f"to {second}", f"to {first}")]
    for at, gain in enumerate(gains):
        turns = str(at + 1) if step == 1 else f"{at * step + 1} to {(at + 1) * step}"
        bar = ("█" if gain.sign else "░") * round(_BAR_WIDTH * abs(gain.mean) / longest)
        rows.append((turns, f"{gain.mean:+.1f}", bar * (gain.mean < 0), bar * (gain.mean > 0)))
    title = "Where the points were won and lost; a ░ bar is too small to call"
    return [title, *columns(rows, ">>><")]


def _forfeits(board: Scoreboard) -> Iterator[str]:
    for entrant, conduct in zip(board.plan.entrants, board.conduct, strict=True):
        if failure := conduct.first_failure:
            times = counted(conduct.forfeits, "game")
            if conduct.dropped:
                yield f"{entrant.name} was dropped, and its games do not count: {conduct.dropped}."
            else:
                yield f"{entrant.name} forfeited {times}."
            yield one_line(f"    In deal {failure.deal} it {failure.deed}")
            yield one_line(f"    To replay that: {replay_command(board.plan, failure)}")


def _share(estimate: Estimate | None) -> tuple[str, str]:
    if not estimate:
        return "", ""
    ends = (f"{100 * min(max(end + 0.5, 0), 1):.1f}" for end in estimate.interval or ())
    return f"{estimate.mean + 0.5:.1%}", " to ".join(ends)


def _margin(estimate: Estimate | None) -> tuple[str, str]:
    if not estimate:
        return "", ""
    return f"{estimate.mean:+.1f}", " to ".join(f"{end:+.1f}" for end in estimate.interval or ())


def _time(seconds: float) -> str:
    return f"{seconds * 1000:,.2f} ms"
