"""A simulation's results, for people and as JSON. The same games give the same bytes."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Final

from highcard_clients.cli.columns import columns
from highcard_clients.cli.simulation.tally import Tally, wilson_interval

_MOST_BARS: Final = 16
_BAR_WIDTH: Final = 48
_BIN_WIDTHS: Final = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500)


def json_report(tally: Tally, bots: Sequence[str], packs: int, seed: int | None) -> str:
    games = tally.games
    report = {
        "games": games,
        "wins": tally.wins,
        "ties": tally.ties,
        "bots": bots,
        "packs": packs,
        "seed": seed,
        "events": tally.events,
        "win_rates": [round(wins / games, 6) for wins in tally.wins],
        "intervals": [
            [round(end, 6) for end in wilson_interval(wins, games)] for wins in tally.wins
        ],
        "mean_scores": [round(points / games, 3) for points in tally.points],
        "margins": sorted(tally.margins.items()),
    }
    return json.dumps(report) + "\n"


def text_report(tally: Tally, bots: Sequence[str]) -> str:
    rows = [("Seat", "Strategy", "Wins", "Rate", "95% interval", "Mean score")]
    for seat, bot in enumerate(bots):
        mean = f"{tally.points[seat] / tally.games:.1f}"
        rows.append((str(seat), bot, *_rate(tally.wins[seat], tally.games), mean))
    rows.append(("", "ties", *_rate(tally.ties, tally.games), ""))
    rival = "seat 1's" if len(bots) == 2 else "the best of the others"
    lines = [
        f"{tally.games:,} game{'' if tally.games == 1 else 's'}",
        "",
        *columns(rows, "<<>>>>"),
        "",
        f"Margin: seat 0's score less {rival}",
        *_histogram(tally.margins),
    ]
    return "".join(f"{line}\n" for line in lines)


def _rate(count: int, games: int) -> tuple[str, str, str]:
    low, high = wilson_interval(count, games)
    return f"{count:,}", f"{count / games:.1%}", f"{low:.1%} to {high:.1%}"


def _histogram(margins: Counter[int]) -> list[str]:
    """Bins mirror each other about a margin of 0, so none mixes wins with losses."""
    span = max(margins) - min(margins)
    width = next((width for width in _BIN_WIDTHS if span < width * _MOST_BARS), _BIN_WIDTHS[-1])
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
