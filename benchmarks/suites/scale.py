"""Whether anything that a user waits for grows with the number of stored games."""

import random
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice, pairwise, product
from pathlib import Path
from statistics import median
from typing import Any, Final, get_args

import httpx

from benchmarks.archives import archive_of, ids_in, size_of
from benchmarks.errors import require
from benchmarks.load.to_highcard import HighcardVisitor, connect
from benchmarks.run import Row, Run, Target, note
from benchmarks.servers import highcard_server
from highcard.protocol.summary import ListOrder, StatusFilter

_GROWTH: Final = 10
_REQUESTS: Final = 50
_WORK: Final = {
    "start_up": "Start-up",
    "listing": "Listing",
    "rare_player": "Search for a player of one game",
    "common_player": "Search for a player of nearly all games",
    "rare_ruleset": "Listing a ruleset of 50 old games",
    "any_ruleset": "Listing every ruleset",
    "replay": "One replay",
    "feed_resumed": "Resuming the feed 50 games back",
    "feed_whole": "Each 1,000 games of the whole feed",
}
_MEMORY: Final = {"lists_memory": "those lists and replays", "feed_memory": "the whole feed"}


def measure(run: Run) -> list[Row]:
    games = run.size(10_000, 200)
    few, many = f"{games:,} games", f"{games * _GROWTH:,} games"
    luck = random.Random(1)
    small, large = archive_of(run, games), archive_of(run, games * _GROWTH)
    ids = {db: ids_in(db) for db in (small, large)}
    for side, db in run.interleaved([(many, large), (few, small)], 7):
        run.record(side, **_sample(run, db, luck.sample(ids[db], _REQUESTS)))
    filtered = _filtered_lists(run, large, ids[large], many)
    target = Target(1.3, 1.0, at_most=True)
    growth = [
        run.row(f"{work} at {many}, ms", name, few, target, ours=many)
        for name, work in _WORK.items()
    ]
    target = Target(1.3, at_most=True)
    memory = [
        run.row(
            f"The server's peak memory after {work} at {many}, MiB", name, few, target, ours=many
        )
        for name, work in _MEMORY.items()
    ]
    return growth + memory + filtered


def _filtered_lists(run: Run, db: Path, ids: list[str], many: str) -> list[Row]:
    """Time every combination of filters and orders, and report the dearest of each order."""
    with highcard_server(run.folder, db) as server:
        # The ids come newest first.
        late, early = (
            _timed_list(server.port, {"prefix": ids[len(ids) * percent // 100]})[1][0]["ended_at"]
            for percent in (45, 55)
        )
        queries = [{}, *_combinations(early, late)]
        times: list[list[float]] = [[] for _ in queries]
        for number in run.interleaved(range(len(queries)), 5):
            times[number].append(_timed_list(server.port, queries[number])[0])
    rows = []
    for order in ("created", "ended"):
        of_order = (n for n, query in enumerate(queries) if query.get("order") == order)
        worst = max(of_order, key=lambda number: median(times[number]))
        note(f"  the dearest list: {queries[worst]}")
        work = f"The dearest filters by `{order}` at {many}, ms"
        rows.append(Row(work, times[worst], "no filter", times[0], Target(3, at_most=True)))
    return rows


def _timed_list(port: int, query: dict[str, str]) -> tuple[float, Any]:
    """Return the median milliseconds and the games. A new connection is within its rate limit."""
    visitor, times = connect(port), []
    with closing(visitor.link.socket):
        for _ in range(3):
            started = time.perf_counter()
            games = visitor.ask("list", **query)["games"]
            times.append((time.perf_counter() - started) * 1e3)
    return median(times), games


def _combinations(early: str, late: str) -> Iterator[dict[str, str]]:
    choices: dict[str, Sequence[str | None]] = {
        "status": (None, *get_args(StatusFilter)),
        "player": (None, "ada", "highest"),
        "prefix": (None, "k", "kq"),
        "order": get_args(ListOrder),
        "since": (None, early),
        "until": (None, late),
    }
    for values in product(*choices.values()):
        yield {name: value for name, value in zip(choices, values, strict=True) if value}


def _sample(run: Run, db: Path, games: list[str]) -> dict[str, float]:
    started = time.perf_counter()
    with highcard_server(run.folder, db) as server:
        visitor = connect(server.port)
        with closing(visitor.link.socket):
            visitor.ask("list", limit=1)
            figures = {"start_up": (time.perf_counter() - started) * 1e3}
            figures |= _requests(visitor, games)
        figures["lists_memory"] = _peak_memory(server.pid)
        figures |= _feed(server.port, size_of(db))
        return figures | {"feed_memory": _peak_memory(server.pid)}


def _feed(port: int, games: int) -> dict[str, float]:
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:

        def read(after: str, count: int) -> tuple[float, list[str]]:
            """Return the milliseconds that so many games take to come, and their cursors."""
            started = time.perf_counter()
            with client.stream("GET", "/api/feed", params={"after": after}) as response:
                pairs = pairwise(response.iter_lines())
                found = (line[4:] for line, then in pairs if then == "event: game_ended")
                cursors = list(islice(found, count))
                require(len(set(cursors)) == count, "the feed lost or doubled a game")
                return (time.perf_counter() - started) * 1e3, cursors

        whole, cursors = read("0", games)
        # Each from another cursor, since readers at the same one share a page.
        resumed = [read(cursors[-1 - back], back)[0] for back in range(40, 61)]
    return {"feed_whole": whole * 1000 / games, "feed_resumed": median(resumed)}


def _peak_memory(pid: int) -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024


def _requests(visitor: HighcardVisitor, games: list[str]) -> dict[str, float]:
    """Return each request's median milliseconds. Together they fit in one connection's burst."""
    times: dict[str, list[float]] = {}

    def ask(name: str, op: str, **fields: object) -> Any:
        started = time.perf_counter()
        reply = visitor.ask(op, **fields)
        times.setdefault(name, []).append((time.perf_counter() - started) * 1e3)
        return reply

    for game in games:
        pages = (
            ask("listing", "list"),
            ask("rare_player", "list", player="ada"),
            ask("common_player", "list", player="highest"),
            ask("rare_ruleset", "list", ruleset="hearts"),
            ask("any_ruleset", "list", ruleset="any"),
        )
        require([len(page["games"]) for page in pages] == [50, 1, 50, 50, 50], "a list was wrong")
        require(ask("replay", "transcript", game=game)["text"], "a transcript was empty")
    return {name: median(samples) for name, samples in times.items()}
