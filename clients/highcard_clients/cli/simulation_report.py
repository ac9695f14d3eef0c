"""A simulation's results, for people and as JSON. The same games give the same bytes."""

import atexit
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Final

from highcard.game.commands import CLASSIC, OptionValue
from highcard.game.ruleset import Ruleset
from highcard.players.intervals import wilson_interval
from highcard.services.simulation import Simulation, Totals
from highcard.text.wording import counted, one_line
from highcard_clients.cli.columns import columns

_STDOUT: Final = 1
_STDERR: Final = 2
_MOST_BARS: Final = 16
_BAR_WIDTH: Final = 48
_BIN_WIDTHS: Final = (1, 2, 5, *(step * 10**n for n in range(15) for step in (10, 20, 25, 50)))


def json_report(totals: Totals, plan: Simulation) -> str:
    games, seats = totals.games, range(len(totals.bots))
    wins = [totals.wins[seat] for seat in seats]
    report = {
        "games": games,
        "wins": wins,
        "ties": totals.ties,
        "bots": totals.bots,
        **rules_fields(plan.ruleset, plan.options),
        "seed": plan.seed,
        "events": totals.events,
        "win_rates": [round(won / games, 6) for won in wins],
        "intervals": [[round(end, 6) for end in wilson_interval(won, games)] for won in wins],
        "mean_scores": [round(totals.points[seat] / games, 3) for seat in seats],
        "margins": sorted(totals.margins.items()),
    }
    if plan.ruleset.name != CLASSIC:
        report["places"] = [_places(totals, seat) for seat in seats]
    return json.dumps(report) + "\n"


def text_report(totals: Totals, plan: Simulation) -> str:
    rows = [("Seat", "Strategy", "Wins", "Rate", "95% interval", "Mean score")]
    for seat, bot in enumerate(totals.bots):
        mean = f"{totals.points[seat] / totals.games:.1f}"
        rows.append((str(seat), bot, *_rate(totals.wins[seat], totals.games), mean))
    rows.append(("", "ties", *_rate(totals.ties, totals.games), ""))
    rival = "seat 1's" if len(totals.bots) == 2 else "the best of the others"
    margin = (
        f"how far seat 0's score is below {rival}"
        if totals.lowest_wins
        else f"seat 0's score less {rival}"
    )
    is_classic = plan.ruleset.name == CLASSIC
    lines = [
        counted(totals.games, "game")
        + ("" if is_classic else f" of {rules_words(plan.ruleset, plan.options)}"),
        "",
        *columns(rows, "<<>>>>"),
        "",
        *([] if is_classic or len(totals.bots) == 2 else [*_places_table(totals), ""]),
        f"Margin: {margin}",
        *_histogram(totals.margins),
    ]
    return "".join(f"{line}\n" for line in lines)


def rules_fields(ruleset: Ruleset, options: Mapping[str, OptionValue]) -> dict[str, object]:
    """Say in a JSON report what was played."""
    if ruleset.name == CLASSIC:
        return {"packs": options["packs"]}
    return {"ruleset": ruleset.name, "options": options, "lowest_wins": ruleset.lowest_wins}


def rules_words(ruleset: Ruleset, options: Mapping[str, OptionValue]) -> str:
    """Name a ruleset, the options that are not its usual ones, and who wins."""
    unusual = ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in options.items()
        if value != ruleset.options[name].default
    )
    best = "lowest" if ruleset.lowest_wins else "highest"
    return one_line(f"{ruleset.title}{f' ({unusual})' * bool(unusual)}; the {best} score wins")


def _places(totals: Totals, seat: int) -> list[int]:
    return [totals.places[seat, place + 1] for place in range(len(totals.bots))]


def _places_table(totals: Totals) -> list[str]:
    seats = range(len(totals.bots))
    names = ["1st", "2nd", "3rd", *(f"{place + 1}th" for place in seats[3:])]
    rows = [("Seat", *names, "Mean place")]
    for seat in seats:
        shares = [games / totals.games for games in _places(totals, seat)]
        mean = sum(place * share for place, share in enumerate(shares, 1))
        rows.append((str(seat), *(f"{share:.0%}" for share in shares), f"{mean:.2f}"))
    return columns(rows, "<>" + ">" * len(seats))


def _rate(count: int, games: int) -> tuple[str, str, str]:
    low, high = wilson_interval(count, games)
    return f"{count:,}", f"{count / games:.1%}", f"{low:.1%} to {high:.1%}"


def _histogram(margins: Counter[int]) -> list[str]:
    """Bins mirror each other about a margin of 0, so none mixes wins with losses."""
    span = max(margins) - min(margins)
    width = next(width for width in _BIN_WIDTHS if span < width * _MOST_BARS)
    bins: Counter[int] = Counter()
    for margin, games in margins.items():
        bins[margin // width if margin < 0 else -(-margin // width)] += games
    tallest = max(bins.values())
    rows = [
        (_label(index, width), f"{bins[index]:,}", "█" * round(_BAR_WIDTH * bins[index] / tallest))
        for index in range(min(bins), max(bins) + 1)
    ]
    return columns(rows, ">><")


def _label(index: int, width: int) -> str:
    if index == 0:
        return "0"
    outer = index * width
    inner = outer - (width - 1) * (1 if index > 0 else -1)
    return " to ".join(f"{end:+}" for end in sorted({inner, outer}))


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Send there what Python code prints meanwhile, and all that others ever write to descriptor 1.

    A child process, a library in C and an exit handler may all write after the results are out,
    so those take another descriptor from here on.
    """
    is_real = sys.stdout and sys.stderr and sys.stdout is sys.__stdout__
    if is_real:
        sys.stdout = os.fdopen(
            os.dup(_STDOUT), "w", encoding="utf-8", errors="backslashreplace", newline="\n"
        )
        os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if is_real:
            # The last to be registered runs first.
            atexit.register(_close_results)


def _close_results() -> None:
    results, sys.stdout = sys.stdout, sys.stderr
    results.close()
