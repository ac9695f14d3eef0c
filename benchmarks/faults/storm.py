"""The load, and the kills. A seed fixes the kills' times, the tables and the players' choices."""

import asyncio
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.errors import Invalid
from benchmarks.faults.clients import Endpoint, Player, Spectator, create
from benchmarks.faults.places import Place
from benchmarks.faults.promises import Promises
from tests.support.programs import PROGRAM, ServerProcess, highcard

_SECONDS_UNDER_LOAD: Final = (0.05, 0.7)
# The share of kills that come while the server starts and recovers from the last.
_EARLY_SHARE: Final = 0.1
_SECONDS_TO_FINISH: Final = 60
_BOTS: Final = ("highest", "random")


class Storm(NamedTuple):
    kills: int
    tables: int
    seed: int
    # The control: a server that never syncs must be caught when the power fails.
    without_fsync: bool = False


async def weather(
    storm: Storm, place: Place, folder: Path, on_kill: Callable[[int], None]
) -> Promises:
    """Keep the tables playing through all the kills, and then let their games finish."""
    endpoint, luck = Endpoint(), random.Random(storm.seed)
    # Its own generator, so that every place gets the same kills and tables from a seed.
    bad_luck = random.Random(storm.seed)
    server = ServerProcess(place.db, folder / "server.log")
    # Made beforehand, so that even the control has a database to lose plays from.
    highcard("db", "upgrade", "--db", place.db)
    if storm.without_fsync:
        server.program = ["eatmydata", *PROGRAM]
    over = asyncio.Event()
    tables = [
        asyncio.create_task(_keep_playing(endpoint, random.Random(luck.random()), over))
        for _ in range(storm.tables)
    ]
    try:
        start_up = await _start(server, endpoint)
        for number in range(1, storm.kills + 1):
            if number > 1 and luck.random() < _EARLY_SHARE:
                server.port = 0
                server.launch()
                # The first half of a start-up goes to imports.
                await _kill_after(luck.uniform(0.5, 1) * start_up, server, endpoint)
            else:
                if number > 1:
                    start_up = await _start(server, endpoint)
                    await asyncio.to_thread(place.under_load, bad_luck)
                await _kill_after(luck.uniform(*_SECONDS_UNDER_LOAD), server, endpoint)
            await asyncio.to_thread(place.after_kill)
            on_kill(number)
        over.set()
        await _start(server, endpoint)
        done, stuck = await asyncio.wait(tables, timeout=_SECONDS_TO_FINISH)
        for table in done:
            table.result()
        if stuck:
            endpoint.promises.complaints.append(f"{len(stuck)} tables waited without end")
        _check_log(server, endpoint)
    finally:
        server.kill()
        for table in tables:
            table.cancel()
        await asyncio.wait(tables)
    return endpoint.promises


async def _start(server: ServerProcess, endpoint: Endpoint) -> float:
    """Return the seconds that it took."""
    started = time.monotonic()
    # Another program may have taken the last port.
    server.port = 0
    await asyncio.to_thread(server.start)
    endpoint.port = server.port
    endpoint.is_up.set()
    return time.monotonic() - started


async def _kill_after(seconds: float, server: ServerProcess, endpoint: Endpoint) -> None:
    loop = asyncio.get_running_loop()

    # In a thread, so that the moment does not depend on what the clients are doing.
    def wait_and_kill() -> int | None:
        time.sleep(seconds)
        status: int | None = server.process.poll()
        loop.call_soon_threadsafe(endpoint.is_up.clear)
        server.kill()
        return status

    if (status := await asyncio.to_thread(wait_and_kill)) is not None:
        endpoint.promises.complaints.append(f"the server ended by itself, with status {status}")
    _check_log(server, endpoint)


def _check_log(server: ServerProcess, endpoint: Endpoint) -> None:
    if "Traceback" in server.log:
        endpoint.promises.complaints.append(f"the server logged a bug:\n{server.log}")


async def _keep_playing(endpoint: Endpoint, luck: random.Random, over: asyncio.Event) -> None:
    while not over.is_set():
        bots = [{"strategy": name} for name in _BOTS[: luck.choice((0, 0, 1, 2))]]
        try:
            # With no clock, nothing can play over a play that was lost.
            request = luck.randbytes(16).hex()
            game = await create(endpoint, bots=bots, clock=0, pace=0, request=request)
            players = [Player(endpoint, game, name, luck) for name in ("Ada", "Bo")[len(bots) :]]
            async with asyncio.TaskGroup() as group:
                for client in (*players, Spectator(endpoint, game)):
                    group.create_task(client.run())
        except* Invalid as refusals:
            endpoint.promises.complaints += map(str, refusals.exceptions)
