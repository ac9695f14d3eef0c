"""Summing up the ended games, and testing their shuffles."""

from msgspec import Struct

from highcard.game.events import Moved, Shuffled
from highcard.services.export import Exported, chosen_logs
from highcard.services.source import Library, Selection
from highcard.services.statistics.results import Margins, PlayerResults, Results
from highcard.services.statistics.shuffle_bias import Bias, ShuffleTally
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
    rulesets: dict[str, int]
    moves: int


async def gather_stats(
    library: Library, chosen: Selection, progress: Progress = unwatched
) -> tuple[Stats, Exported]:
    """Return the figures, and which games they rest on."""
    results, shuffles, counts = Results(), ShuffleTally(), Exported()
    moves = 0
    async for log in chosen_logs(library, chosen, counts, progress):
        if not (isinstance(log, Log) and log.state.created.kind == "game"):
            continue
        results.add(log.state)
        events = [entry.event for entry in log.entries]
        moves += sum(isinstance(event, Moved) for event in events)
        shuffles.add(log.state, *(one.top_first() for one in events if isinstance(one, Shuffled)))
    stats = Stats(
        games=results.finished + results.aborted,
        finished=results.finished,
        aborted=results.aborted,
        players=results.players(),
        margins=results.margins(),
        days=dict(sorted(results.days.items())),
        shuffles=shuffles.bias(),
        rulesets=dict(results.rulesets.most_common()),
        moves=moves,
    )
    return stats, counts
