"""Playing and storing games, reading them back, and auditing them."""

import asyncio
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from benchmarks.errors import require
from benchmarks.programs import bytes_stored, command, simulate, timed
from benchmarks.run import OURS, RELEASE, Row, Run, Target
from highcard.game.state import GameLog
from highcard.rulesets.formats import read_game
from highcard.store.listing import GameQuery
from highcard.store.opening import open_store

_PEER: Final = "eventsourcing"
_WARM_UP_GAMES: Final = 20


def measure(run: Run) -> list[Row]:
    require(run.only_ours or find_spec(_PEER), f"{_PEER} is not installed; run: make bench")
    our_games, peer_games = run.size((10_000, 1000), (500, 50))
    for side in run.sides(RELEASE):
        with tempfile.TemporaryDirectory(dir=run.folder) as folder:
            _highcard(side, Path(folder, "games.db"), _WARM_UP_GAMES)
    for side in run.interleaved(run.sides(RELEASE, _PEER), 5):
        with tempfile.TemporaryDirectory(dir=run.folder) as folder:
            db = Path(folder, "games.db")
            figures = _peer(db, peer_games) if side == _PEER else _highcard(side, db, our_games)
            run.record(side, **figures)

    def beside_rebuild(work: str, name: str, peer_name: str, target: Target | None = None) -> Row:
        ours, theirs = run.samples[OURS, name], run.samples[_PEER, peer_name]
        return Row(work, ours, f"{_PEER}'s rebuild", theirs, target)

    return [
        run.row("Events played and stored a second by `simulate`", "stored", _PEER, Target(4, 8)),
        run.row("The same", "stored", RELEASE, Target(1.05)),
        run.row("The same per CPU-second", "stored_cpu", _PEER),
        beside_rebuild("Events a second read back into state", "read", "read", Target(8, 15)),
        beside_rebuild("The same, asking for one game at a time", "read_singly", "read"),
        beside_rebuild("Events a second through `audit --all`", "audited", "read", Target(3, 8)),
        run.row("The same", "audited", RELEASE, Target(1.05)),
        beside_rebuild("The same per CPU-second", "audited_cpu", "read_cpu"),
        run.row("Bytes stored a game", "bytes", _PEER),
        run.row("The same", "bytes", RELEASE),
    ]


def _highcard(side: str, db: Path, games: int) -> dict[str, float]:
    events, storing = timed(lambda: simulate(db, games, side))
    verdict, auditing = timed(lambda: command("audit", "--all", "--db", db, side=side))
    require(f"{games:,} games, {events:,} events" in verdict, f"the audit said: {verdict}")
    return {
        "stored": events / storing.seconds,
        "stored_cpu": events / storing.cpu_seconds,
        "audited": events / auditing.seconds,
        "audited_cpu": events / auditing.cpu_seconds,
        "bytes": bytes_stored(db) / games,
        # Reading back has no command, and only today's code can be imported here.
        **(_reading_rates(db, events) if side == OURS else {}),
    }


def _reading_rates(db: Path, events: int) -> dict[str, float]:
    read, reading = timed(lambda: asyncio.run(_read_all(db)))
    require(read == events, f"{read:,} of {events:,} events were read back")
    return {"read": events / reading.seconds, "read_singly": asyncio.run(_rate_of_single_reads(db))}


async def _read_all(db: Path) -> int:
    events = 0
    async with open_store(db) as store:
        async for page in store.scan(derived=False):
            events += sum(_events_if_finished(read_game(stored.raw)) for stored in page)
    return events


async def _rate_of_single_reads(db: Path) -> float:
    async with open_store(db) as store:
        games = (await store.games(GameQuery(limit=200))).games
        started = time.perf_counter()
        counts = [_events_if_finished(await store.log(game.id)) for game in games]
        seconds = time.perf_counter() - started
    require(all(counts), "a game was read back unfinished")
    return sum(counts) / seconds


def _events_if_finished(log: GameLog) -> int:
    return log.state.seq if log.state.status == "finished" else 0


def _peer(db: Path, games: int) -> dict[str, float]:
    from benchmarks.peers.eventsourced import Games

    application = Games(db)
    for _ in range(_WARM_UP_GAMES):
        application.rebuild(application.play()[0])
    played, storing = timed(lambda: dict(application.play() for _ in range(games)))
    events = sum(played.values())
    read, reading = timed(lambda: sum(map(application.rebuild, played)))
    require(read == events, f"{_PEER} read back {read:,} of {events:,} events")
    application.close()
    return {
        "stored": events / storing.seconds,
        "stored_cpu": events / storing.cpu_seconds,
        "read": events / reading.seconds,
        "read_cpu": events / reading.cpu_seconds,
        "bytes": bytes_stored(db) / (games + _WARM_UP_GAMES),
    }
