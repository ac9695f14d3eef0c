"""The load, and the kills. A seed fixes the kills' times, the tables and the players' choices."""

import asyncio
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.errors import Invalid
from benchmarks.faults.clients import Player, Spectator, Venue, create
from benchmarks.faults.testimony import Testimony
from tests.support.programs import ServerProcess

_SECONDS_UNDER_LOAD: Final = (0.05, 0.7)
# The share of kills that come while the server starts and recovers from the last.
_EARLY_SHARE: Final = 0.1
_SECONDS_TO_FINISH: Final = 60
_BOTS: Final = ("highest", "random")


class Storm(NamedTuple):
    kills: int
    tables: int
    seed: int


async def weather(storm: Storm, db: Path, on_kill: Callable[[int], None]) -> Testimony:
    """Keep the tables playing through all the kills, and then let their games finish."""
    venue, luck = Venue(), random.Random(storm.seed)
    server = ServerProcess(db, db.with_suffix(".log"))
    over = asyncio.Event()
    tables = [
        asyncio.create_task(_keep_playing(venue, random.Random(luck.random()), over))
        for _ in range(storm.tables)
    ]
    try:
        start_up = await _start(server, venue)
        for number in range(1, storm.kills + 1):
            if number > 1 and luck.random() < _EARLY_SHARE:
                server.port = 0
                server.launch()
                # The first half of a start-up goes to imports.
                await _kill_after(luck.uniform(0.5, 1) * start_up, server, venue)
            else:
                if number > 1:
                    start_up = await _start(server, venue)
                await _kill_after(luck.uniform(*_SECONDS_UNDER_LOAD), server, venue)
            on_kill(number)
        over.set()
        await _start(server, venue)
        done, stuck = await asyncio.wait(tables, timeout=_SECONDS_TO_FINISH)
        for table in done:
            table.result()
        if stuck:
            venue.testimony.complaints.append(f"{len(stuck)} tables waited without end")
        _check_log(server, venue)
    finally:
        server.kill()
        for table in tables:
            table.cancel()
        await asyncio.wait(tables)
    return venue.testimony


async def _start(server: ServerProcess, venue: Venue) -> float:
    """Return the seconds that it took."""
    started = time.monotonic()
    # Another program may have taken the last port.
    server.port = 0
    await asyncio.to_thread(server.start)
    venue.port = server.port
    venue.is_up.set()
    return time.monotonic() - started


async def _kill_after(seconds: float, server: ServerProcess, venue: Venue) -> None:
    loop = asyncio.get_running_loop()

    # In a thread, so that the moment does not depend on what the clients are doing.
    def wait_and_kill() -> int | None:
        time.sleep(seconds)
        status: int | None = server.process.poll()
        loop.call_soon_threadsafe(venue.is_up.clear)
        server.kill()
        return status

    if (status := await asyncio.to_thread(wait_and_kill)) is not None:
        venue.testimony.complaints.append(f"the server ended by itself, with status {status}")
    _check_log(server, venue)


def _check_log(server: ServerProcess, venue: Venue) -> None:
    if "Traceback" in server.log:
        venue.testimony.complaints.append(f"the server logged a bug:\n{server.log}")


async def _keep_playing(venue: Venue, luck: random.Random, over: asyncio.Event) -> None:
    while not over.is_set():
        bots = [{"strategy": name} for name in _BOTS[: luck.choice((0, 0, 1, 2))]]
        try:
            # With no clock, nothing can play over a play that was lost.
            request = luck.randbytes(16).hex()
            game = await create(venue, bots=bots, clock=0, pace=0, request=request)
            players = [Player(venue, game, name, luck) for name in ("Ada", "Bo")[len(bots) :]]
            async with asyncio.TaskGroup() as group:
                for client in (*players, Spectator(venue, game)):
                    group.create_task(client.run())
        except* Invalid as refusals:
            venue.testimony.complaints += map(str, refusals.exceptions)
