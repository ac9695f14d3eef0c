"""The kills. A seed fixes their times, the kinds of table and the players' choices."""

import asyncio
import random
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.faults import load
from benchmarks.faults.clients import Endpoint, read_feed
from benchmarks.faults.forking import ForkedServer
from benchmarks.faults.mirroring import FollowingMirror
from benchmarks.faults.places import Place
from benchmarks.faults.promises import Promises
from tests.support.programs import highcard

_SECONDS_UNDER_LOAD: Final = (0.05, 0.7)
# The share of kills that come while the server starts and recovers from the last.
_EARLY_SHARE: Final = 0.1
# The mirror backs off from a server that is down, and by chance alone would seldom get through.
_KILLS_BETWEEN_UPDATES: Final = 50
_SECONDS_TO_FINISH: Final = 60
# A sealed game is in the checkpoint and the feed within this.
_LEDGER_SECONDS: Final = 3
# Below the range that clients' own ends are given, so that none takes it while the server is down.
_PORTS: Final = (10_000, 30_000)


class Storm(NamedTuple):
    kills: int
    tables: int
    seed: int
    # Whether claims, rated games, tournaments and a mirror go on beside the tables.
    everything: bool = True
    # The control: a server that never syncs must be caught when the power fails.
    without_fsync: bool = False


async def weather(
    storm: Storm, place: Place, folder: Path, on_kill: Callable[[Promises], None]
) -> Promises:
    """Keep the clients busy through all the kills, and then let them finish."""
    endpoint, luck, over = Endpoint(_free_port()), random.Random(storm.seed), asyncio.Event()
    promises, mirror = endpoint.promises, None
    # Made beforehand, so that even the control has a database to lose plays from.
    highcard("db", "upgrade", "--db", place.db)
    server = ForkedServer(
        place.db, endpoint.port, folder / "server.log", without_fsync=storm.without_fsync
    )
    activities: list[load.Activity] = [
        load.other_game if number % 2 else load.guests_game for number in range(storm.tables)
    ]
    if storm.everything:
        hearts = partial(load.tournament, ruleset="hearts")
        activities += [load.rated_game, load.rated_game, load.tournament, hearts]
    clients = [
        asyncio.create_task(load.keep_at(activity, endpoint, random.Random(luck.random()), over))
        for activity in activities
    ]
    feed = asyncio.create_task(read_feed(endpoint))
    try:
        start_up = await _start(server, endpoint)
        if storm.everything:
            mirror = await asyncio.to_thread(FollowingMirror, server.url, folder)
        for number in range(1, storm.kills + 1):
            if number > 1 and luck.random() < _EARLY_SHARE:
                server.launch()
                await _kill_after(luck.random() * start_up, server, endpoint)
            else:
                if number > 1:
                    start_up = await _start(server, endpoint)
                    await asyncio.to_thread(place.under_load, random.Random(luck.random()))
                if mirror and number % _KILLS_BETWEEN_UPDATES == 0:
                    await asyncio.to_thread(mirror.wait_for_update)
                await _kill_after(luck.uniform(*_SECONDS_UNDER_LOAD), server, endpoint)
            await asyncio.to_thread(place.after_kill)
            promises.kills = number
            promises.mirror_updates = mirror.updates if mirror else 0
            on_kill(promises)
        over.set()
        await _start(server, endpoint)
        done, stuck = await asyncio.wait(clients, timeout=_SECONDS_TO_FINISH)
        for client in done:
            client.result()
        if stuck:
            promises.complaints.append(f"{len(stuck)} clients waited without end")
        await asyncio.sleep(_LEDGER_SECONDS)
        if mirror:
            promises.complaints += await asyncio.to_thread(list, mirror.faults())
        _check_log(server, endpoint)
    finally:
        server.close()
        if mirror:
            mirror.stop()
        for client in (*clients, feed):
            client.cancel()
        await asyncio.wait([*clients, feed])
    return promises


def _free_port() -> int:
    while True:
        port = random.randrange(*_PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


async def _start(server: ForkedServer, endpoint: Endpoint) -> float:
    """Return the seconds that it took."""
    started = time.monotonic()
    await asyncio.to_thread(server.start)
    endpoint.is_up.set()
    return time.monotonic() - started


async def _kill_after(seconds: float, server: ForkedServer, endpoint: Endpoint) -> None:
    loop = asyncio.get_running_loop()

    # In a thread, so that the moment does not depend on what the clients are doing.
    def wait_and_kill() -> int | None:
        time.sleep(seconds)
        loop.call_soon_threadsafe(endpoint.is_up.clear)
        return server.kill()

    if (status := await asyncio.to_thread(wait_and_kill)) is not None:
        endpoint.promises.complaints.append(f"the server ended by itself, with status {status}")
    _check_log(server, endpoint)


def _check_log(server: ForkedServer, endpoint: Endpoint) -> None:
    # The log gives the place of any exception that it reports.
    if "Traceback" in server.log or '"where"' in server.log:
        endpoint.promises.complaints.append(f"the server logged a bug:\n{server.log}")
