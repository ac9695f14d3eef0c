"""Summing up the ended games, and testing their shuffles."""

from msgspec import Struct

from highcard.rulesets.highcard.events import DeckShuffled
from highcard.rulesets.highcard.state import classic
from highcard.rulesets.highcard.statistics.results import Margins, PlayerResults, Results
from highcard.rulesets.highcard.statistics.shuffle_bias import Bias, ShuffleTally
from highcard.services.export import Exported, chosen_logs
from highcard.services.source import Library, Selection
from highcard.streams.log import Log
from highcard.system.stages import Progress, unwatched


class Stats(Struct):
    games: int
    finished: int
    aborted: int
    players: list[PlayerResults]
    margins: Margins | None
    days: dict[str, int]
    shuffles: Bias


async def gather_stats(
    library: Library, chosen: Selection, progress: Progress = unwatched
) -> tuple[Stats, Exported]:
    """Return the figures, and which games they rest on."""
    results, shuffles, counts = Results(), ShuffleTally(), Exported()
    async for log in chosen_logs(library, chosen, counts, progress):
        if not (isinstance(log, Log) and log.state.created.kind == "game"):
            continue
        results.add(classic(log.state))
        events = (entry.event for entry in log.entries)
        deck = next((event for event in events if isinstance(event, DeckShuffled)), None)
        if deck and deck.cards:
            shuffles.add(classic(log.state), deck.cards)
    stats = Stats(
        games=results.finished + results.aborted,
        finished=results.finished,
        aborted=results.aborted,
        players=results.players(),
        margins=results.margins(),
        days=dict(sorted(results.days.items())),
        shuffles=shuffles.bias(),
    )
    return stats, counts
