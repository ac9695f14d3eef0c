"""`stats`."""

from collections.abc import (
    Iterator,
    Mapping,
)
from contextlib import suppress
from typing import Final

import msgspec
import typer

from highcard.game.commands import CLASSIC
from highcard.services.source import Selection
from highcard.services.statistics.gathering import Stats, gather_stats
from highcard.services.statistics.results import PlayerResults
from highcard.services.statistics.shuffle_bias import FEWEST_DECKS, Bias, is_alarming
from highcard.text.wording import counted, one_line
from highcard_clients.cli.columns import columns
from highcard_clients.cli.opening import Place, note_other_rulesets
from highcard_clients.cli.options import (
    Db,
    Json,
    Players,
    Server,
    Since,
    Until,
    WhichRuleset,
)
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.progress import ProgressBar

app = typer.Typer()

_PLAYERS_SHOWN: Final = 20
_DAYS_SHOWN: Final = 14
_BAR_WIDTH: Final = 40


@app.command()
def stats(
    players: Players = None,
    ruleset: WhichRuleset = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
    db: Db = None,
    server: Server = None,
) -> None:
    """Sum up the ended games: results, margins, days, and a test of the shuffles.

    Exit with 1 if they are biased.
    """
    chosen = Selection.of(players or [], since, until, ruleset)
    with ProgressBar() as bar:
        found, counts = Place(db, server).ask(lambda library: gather_stats(library, chosen, bar))
    # A closed pipe would end the command with success.
    with suppress(SystemExit):
        if as_json:
            print_json_lines([msgspec.json.encode(found)])
        elif found.games:
            result("".join(f"{one_line(line)}\n" for line in _lines(found)))
        else:
            is_narrowed = chosen.is_narrowed or counts.other_rulesets
            result("No ended game matches.\n" if is_narrowed else "No game has ended yet.\n")
    for remark in counts.remarks(is_filtered=chosen.is_narrowed):
        note(remark)
    note_other_rulesets(counts.other_rulesets, ruleset, found_any=bool(found.games))
    raise typer.Exit(int(found.shuffles.verdict == "biased"))


def _lines(stats: Stats) -> Iterator[str]:
    first, last = min(stats.days), max(stats.days)
    when = f"on {first}" if first == last else f"from {first} to {last}"
    outcomes = f"{stats.finished:,} finished, {stats.aborted:,} aborted"
    yield f"{counted(stats.games, 'game')} {when}: {outcomes}."
    if list(stats.rulesets) != [CLASSIC]:
        each = ", ".join(f"{count:,} of {name}" for name, count in stats.rulesets.items())
        yield f"{each}; {counted(stats.moves, 'move')} in all."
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
            f"{player.mean_place:.2f}",
            "-" if player.mean_score is None else f"{player.mean_score:.1f}",
            "-" if player.mean_margin is None else f"{player.mean_margin:+.1f}",
        ]
        for player in players[:_PLAYERS_SHOWN]
    ]
    headings = ["PLAYER", "GAMES", "WINS", "TIES", "LOSSES", "WON"]
    headings += ["MEAN PLACE", "MEAN SCORE", "MEAN MARGIN"]
    yield from columns([headings, *rows], "<>>>>>>>>")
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
