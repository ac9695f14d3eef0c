"""An arena's results, for people and as JSON. What differs from run to run is kept apart."""

import json
from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Final

from highcard.players.intervals import Estimate
from highcard.services.arena.plan import Plan
from highcard.services.arena.results import Results
from highcard.services.arena.scoreboard import FirstForfeit
from highcard.services.game_writer import Destination
from highcard.system.shell import command_line
from highcard.text.wording import counted, one_line
from highcard_clients.cli.columns import columns
from highcard_clients.cli.output import command_on
from highcard_clients.cli.simulation_report import rules_fields, rules_words

_WIDTH: Final = 79
_BAR_WIDTH: Final = 20
_CROSS_TABLE_COLUMNS: Final = 12
_DECIMALS: Final = 4


class Report:
    def __init__(self, plan: Plan, to: Destination, results: Results, flags: list[str]) -> None:
        """`flags` are those that a replay of one deal needs, beside the seed."""
        self._plan, self._to, self._results, self._flags = plan, to, results, flags
        self._order = [one.standing.name for one in results.ranking if not one.conduct.dropped]

    def text(self) -> str:
        plan, results = self._plan, self._results
        conditions = plan.conditions
        seats = "both seats" if conditions.seats == 2 else f"all {conditions.seats} seats"
        heading = [
            f"{len(plan.entrants)} entrants, {counted(results.deals, 'deal')} from {seats}, "
            f"{counted(results.games, 'game')} that count, seed {conditions.seed}"
        ]
        if not conditions.is_classic:
            heading.append(rules_words(plan.ruleset, conditions.options))
        if results.games and (spare := conditions.seats - len(self._order)) > 0:
            heading.append(f"{plan.ruleset.usual_strategy} fills {counted(spare, 'spare seat')}")
        paragraphs = [
            heading,
            self._ranking(),
            [line for sentence in self._verdicts() for line in wrap(sentence, _WIDTH)],
            *(self._cross_tables() if len(self._order) > 2 else ()),
            self._turns() if results.turns else [],
            list(self._forfeits()),
        ]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"

    def json(self) -> str:
        results, conditions = self._results, self._plan.conditions
        standings = [
            {
                "name": standing.name,
                "rank": standing.rank,
                "points": standing.points,
                "games": standing.games,
                "forfeits": conduct.forfeits if conduct.dropped else standing.forfeits,
                **_fields("share", "share_interval", share),
                **_fields("margin", "margin_interval", margin),
                **({} if conditions.is_classic else _fields("score", "score_interval", score)),
                "dropped": conduct.dropped,
                "failure": conduct.first_forfeit
                and {
                    "message": conduct.first_forfeit.fault,
                    "replay": self._replay(conduct.first_forfeit),
                },
            }
            for standing, conduct, share, margin, score in results.ranking
        ]
        pairs = [
            {"names": names, "deals": deals, **_fields("margin", "interval", margin), "points": won}
            for names, (won, deals, margin) in results.matches.items()
        ]
        summary = {
            **({"tournament": results.tournament} if self._to.store else {}),
            "seed": conditions.seed,
            **rules_fields(self._plan.ruleset, conditions.options),
            **({} if conditions.is_classic else {"seats": conditions.seats}),
            "deals": results.deals,
            "winner": results.winner,
            "standings": standings,
            "pairs": pairs,
            "too_close": results.too_close,
            "turns": [_fields("margin", "interval", margin) for margin in results.turns],
        }
        return json.dumps(summary) + "\n"

    def asides(self, *, with_forfeits: bool) -> Iterator[str]:
        yield from self._forfeits() if with_forfeits else ()
        ranking, tournament = self._results.ranking, self._results.tournament
        rows = [
            (one.standing.name, _time(timing.seconds / timing.moves), _time(timing.slowest))
            for one in ranking
            if (timing := one.conduct.timing).moves
        ]
        if rows:
            yield ""
            yield from columns([("Time a move", "Mean", "Slowest"), *rows], "<>>")
        if self._to.store:
            yield ""
            for one in ranking:
                if first := one.conduct.first_forfeit:
                    replay = command_on(self._to.db, "replay", first.game_id)
                    yield f"{one.standing.name}'s first forfeit: {replay}"
            yield f"tournament {tournament}"
            yield f"verify it with: {command_on(self._to.db, 'audit', tournament)}"

    def _ranking(self) -> list[str]:
        is_classic = self._plan.conditions.is_classic
        mean = "Margin" if is_classic else "Score"
        rows: list[tuple[str, ...]] = [
            ("", "Entrant", "Points", "Share", "95% interval", mean, "95% interval", "Forfeits")
        ]
        for standing, conduct, share, margin, score in self._results.ranking:
            if conduct.dropped:
                rows.append(("", standing.name, "dropped", *[""] * 4, f"{conduct.forfeits:,}"))
            else:
                a_game = _cells(margin, "+.1f") if is_classic else _cells(score, ".1f")
                cells = f"{standing.points:,.1f}", *_cells(share, ".1%"), *a_game
                rows.append((str(standing.rank), standing.name, *cells, f"{standing.forfeits:,}"))
        return columns(rows, "><>>>>>>")

    def _verdicts(self) -> Iterator[str]:
        results, order = self._results, self._order
        if len(order) < 2:
            yield "Too few entrants are left for a ranking."
        elif len(order) == 2:
            margins = {one.standing.name: one.margin.mean for one in results.ranking if one.margin}
            if results.winner is None:
                yield "The difference in margin is too small to call."
            else:
                lead = margins[results.winner]
                yield f"{results.winner} is ahead on margin, by {lead:.1f} a game."
            if results.too_close:
                yield "The difference in points is too small to call."
            else:
                does = (
                    "wins more games" if self._plan.conditions.seats == 2 else "takes better places"
                )
                yield f"{order[0]} {does} than {order[1]}."
        elif results.too_close:
            chains: list[list[str]] = []
            for ahead, behind in results.too_close:
                if not (chains and chains[-1][-1] == ahead):
                    chains.append([ahead])
                chains[-1].append(behind)
            who = "; ".join(map(" ~ ".join, chains))
            yield f"Between these neighbours the difference in points is too small to call: {who}."
        else:
            yield "Each entrant is clearly ahead of the next."

    def _cross_tables(self) -> Iterator[list[str]]:
        cells = {}
        for (first, second), (_, _, margin) in self._results.matches.items():
            if margin:
                lead, mark = round(margin.mean), "*" if margin.sign else " "
                cells[first, second] = f"{lead:+}{mark}" if lead else "0 "
                cells[second, first] = f"{-lead:+}{mark}" if lead else "0 "
        places = [*enumerate(self._order, 1)]
        what = "Lead" if self._plan.ruleset.lowest_wins else "Margin"
        yield [f"{what} a game of each row over each column; a * is more than luck would explain"]
        for start in range(0, len(places), _CROSS_TABLE_COLUMNS):
            shown = places[start : start + _CROSS_TABLE_COLUMNS]
            heading = "", "", *(f"{place} " for place, _ in shown)
            rows = [
                (str(place), row, *(cells.get((row, column), "· ") for _, column in shown))
                for place, row in places
            ]
            yield columns([heading, *rows], "><" + ">" * len(shown))

    def _turns(self) -> list[str]:
        first, second = (entrant.name for entrant in self._plan.entrants)
        step, gains = self._plan.conditions.packs, self._results.turns
        longest = max(1, *(abs(gain.mean) for gain in gains))
        rows = [("Turn", "Margin", f"to {second}", f"to {first}")]
        for at, gain in enumerate(gains):
            turns = str(at + 1) if step == 1 else f"{at * step + 1} to {(at + 1) * step}"
            bar = ("█" if gain.sign else "░") * round(_BAR_WIDTH * abs(gain.mean) / longest)
            rows.append((turns, f"{gain.mean:+.1f}", bar * (gain.mean < 0), bar * (gain.mean > 0)))
        title = "Where the points were won and lost; a ░ bar is too small to call"
        return [title, *columns(rows, ">>><")]

    def _forfeits(self) -> Iterator[str]:
        conducts = {one.standing.name: one.conduct for one in self._results.ranking}
        for name in (entrant.name for entrant in self._plan.entrants):
            conduct = conducts[name]
            if first := conduct.first_forfeit:
                if conduct.dropped:
                    yield f"{name} was dropped, and its games do not count: {conduct.dropped}."
                else:
                    yield f"{name} forfeited {counted(conduct.forfeits, 'game')}."
                yield one_line(f"    In deal {first.deal} it {first.fault}")
                yield one_line(f"    To replay that: {self._replay(first)}")

    def _replay(self, forfeit: FirstForfeit) -> str:
        entrants = [self._plan.entrants[entrant] for entrant in forfeit.entrants]
        words = [one.spec if one.spec == one.name else f"{one.name}={one.spec}" for one in entrants]
        seed = self._plan.conditions.seed
        flags = ["--seed", str(seed), "--only-deal", str(forfeit.deal), *self._flags]
        is_like_a_flag = any(word.startswith("-") for word in words)
        arguments = [*flags, "--", *words] if is_like_a_flag else [*words, *flags]
        return command_line("highcard", "arena", *arguments)


def _cells(estimate: Estimate | None, form: str) -> tuple[str, str]:
    if not estimate:
        return "", ""
    ends = (format(end, form).removesuffix("%") for end in estimate.interval or ())
    return format(estimate.mean, form), " to ".join(ends)


def _fields(mean: str, interval: str, estimate: Estimate | None) -> Mapping[str, object]:
    def shown(value: float) -> float:
        return round(value, _DECIMALS) + 0.0

    return {
        mean: estimate and shown(estimate.mean),
        interval: estimate and estimate.interval and [*map(shown, estimate.interval)],
    }


def _time(seconds: float) -> str:
    return f"{seconds * 1000:,.2f} ms"
