"""The work of `stats`."""

import asyncio
from collections.abc import Iterator, Mapping
from typing import Final

import msgspec
from msgspec import Struct

from highcard.rulesets.highcard.events import DeckShuffled
from highcard.rulesets.highcard.statistics.results import Margins, PlayerResults, Results
from highcard.rulesets.highcard.statistics.shuffle_bias import (
    FEWEST_DECKS,
    Bias,
    ShuffleTally,
    is_alarming,
)
from highcard.streams.log import Log
from highcard.system.progress import progress_bar
from highcard.text.wording import counted, one_line
from highcard_clients.cli.columns import columns
from highcard_clients.cli.output import print_json_lines, result
from highcard_clients.cli.records.places import Place
from highcard_clients.cli.records.selection import Selection

_PLAYERS_SHOWN: Final = 20
_DAYS_SHOWN: Final = 14
_BAR_WIDTH: Final = 40


class Stats(Struct):
    games: int
    finished: int
    aborted: int
    players: list[PlayerResults]
    margins: Margins | None
    days: dict[str, int]
    shuffles: Bias


def print_stats(place: Place, chosen: Selection, *, as_json: bool) -> None:
    stats = asyncio.run(_gather(place, chosen))
    if as_json:
        print_json_lines([msgspec.json.encode(stats)])
    elif stats.games:
        result("".join(f"{one_line(line)}\n" for line in _lines(stats)))
    else:
        result("No ended game matches.\n" if any(chosen) else "No game has ended yet.\n")


async def _gather(place: Place, chosen: Selection) -> Stats:
    results, shuffles = Results(), ShuffleTally()
    async with place.library() as library, library.exporter().ended(chosen) as (total, records):
        with progress_bar("Counting", total) as bar:
            async for log in records:
                bar.advance()
                if not (isinstance(log, Log) and log.state.created.kind == "game"):
                    continue
                results.add(log.state)
                events = (entry.event for entry in log.entries)
                deck = next((event for event in events if isinstance(event, DeckShuffled)), None)
                if deck and deck.cards:
                    shuffles.add(log.state, deck.cards)
    return Stats(
        games=results.finished + results.aborted,
        finished=results.finished,
        aborted=results.aborted,
        players=results.players(),
        margins=results.margins(),
        days=dict(sorted(results.days.items())),
        shuffles=shuffles.bias(),
    )


def _lines(stats: Stats) -> Iterator[str]:
    first, last = min(stats.days), max(stats.days)
    when = f"on {first}" if first == last else f"from {first} to {last}"
    outcomes = f"{stats.finished:,} finished, {stats.aborted:,} aborted"
    yield f"{counted(stats.games, 'game')} {when}: {outcomes}."
    if stats.players:
        yield from ["", *_players(stats.players)]
    if margins := stats.margins:
        figures = f"mean {margins.mean:.1f}, median {margins.median}, largest {margins.largest}"
        yield from ["", f"Margin of the winner, where nobody resigned: {figures}"]
        yield from _bars({f"{band.least} to {band.most}": band.games for band in margins.bands})
    days = dict(list(stats.days.items())[-_DAYS_SHOWN:])
    some = f", the last {len(days)} of {len(stats.days):,}" if days != stats.days else ""
    yield from ["", f"Games by day (UTC){some}", *_bars(days), "", *_shuffles(stats.shuffles)]


def _players(players: list[PlayerResults]) -> Iterator[str]:
    rows = [
        [
            one_line(player.name),
            *(f"{count:,}" for count in (player.games, player.wins, player.ties, player.losses)),
            f"{player.wins / player.games:.1%}",
            f"{player.mean_score:.1f}",
            f"{player.mean_margin:+.1f}",
        ]
        for player in players[:_PLAYERS_SHOWN]
    ]
    headings = ["PLAYER", "GAMES", "WINS", "TIES", "LOSSES", "WON", "MEAN SCORE", "MEAN MARGIN"]
    yield from columns([headings, *rows], "<>>>>>>>")
    if (more := len(players) - _PLAYERS_SHOWN) > 0:
        yield f"and {more:,} more; --json lists them all, and --player shows one."


def _bars(counts: Mapping[str, int]) -> Iterator[str]:
    scale = _BAR_WIDTH / max(counts.values())
    rows = [[label, f"{count:,}", "#" * round(count * scale)] for label, count in counts.items()]
    return (f"  {line}" for line in columns(rows, ">><"))


def _shuffles(bias: Bias) -> Iterator[str]:
    decks = counted(bias.decks, "fair deck")
    yield {
        "too_few": f"Shuffles: {decks}, too few to test for bias; that takes {FEWEST_DECKS}.",
        "fair": f"Shuffles: no sign of bias in {decks}. The most unusual of each kind:",
        "biased": f"Shuffles: BIASED. These {bias.decks:,} decks are not what fair shuffles give:",
    }[bias.verdict]
    rows = [
        [
            "FAILED" if is_alarming(test, bias.tests) else "ok",
            test.name,
            f"p = {test.p:.2g}",
            test.finding,
        ]
        for test in bias.tests
    ]
    yield from (f"  {line}" for line in columns(rows, "<<<<"))
