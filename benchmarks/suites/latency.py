"""Many spectators across paced tables: how long a turn takes to reach them, and their memory."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import quantiles
from typing import Final

import psutil

from benchmarks.errors import require
from benchmarks.load.crowd import Crowd
from benchmarks.load.playing import paced, warm_up
from benchmarks.machine import allow_open_files
from benchmarks.run import RELEASE, Row, Run, Target
from benchmarks.servers import Server, cpu_seconds, highcard_server, relay_server

_RELAY: Final = "a bare relay"


def measure(run: Run) -> list[Row]:
    tables, spectators_each, seconds_a_turn = run.size((100, 100, 1.0), (10, 50, 0.2))
    allow_open_files(tables * (spectators_each + 2) + 200)
    for side in run.interleaved(run.sides(RELEASE, _RELAY), 3):
        # A new process each time, since memory that was freed would be used again unseen.
        with relay_server() if side == _RELAY else highcard_server(run.folder, side=side) as server:
            run.record(side, **_sample(server, tables, spectators_each, seconds_a_turn))
    work = f"p99 from a turn's last play to {tables * spectators_each:,} spectators, ms"
    return [
        run.row(work, "p99_ms", _RELAY, Target(2, 1.2, at_most=True)),
        run.row("The same", "p99_ms", RELEASE, Target(1, at_most=True)),
        run.row("The median of the same, ms", "p50_ms", _RELAY),
        run.row("Memory a connection, KiB", "kib", _RELAY, Target(1.5, 1.1, at_most=True)),
        run.row("The same", "kib", RELEASE, Target(1.1, at_most=True)),
    ]


def _sample(
    server: Server, tables: int, spectators_each: int, seconds_a_turn: float
) -> dict[str, float]:
    warm_up(server.host, 2, 10)
    process = psutil.Process(server.pid)
    memory = process.memory_info().rss
    with _no_collections(), Crowd(server.host, tables, spectators_each) as crowd:
        started, server_cpu, own_cpu = (
            time.monotonic(),
            cpu_seconds(server.pid),
            time.process_time(),
        )
        paced(crowd, seconds_a_turn)
        seconds = time.monotonic() - started
        shares = {
            "server_cores": (cpu_seconds(server.pid) - server_cpu) / seconds,
            "load_cores": (time.process_time() - own_cpu) / seconds,
        }
        kib = (process.memory_info().rss - memory) / len(crowd.visitors) / 1024
    delays = list(_delays(crowd))
    require(min(delays) > 0, "a turn arrived before it was played: the clock was set back")
    percentiles = quantiles(delays, n=100)
    return {"p50_ms": percentiles[49] * 1e3, "p99_ms": percentiles[98] * 1e3, "kib": kib, **shares}


def _delays(crowd: Crowd) -> Iterator[float]:
    for table in crowd.tables:
        last_plays = list(map(max, *(player.play_times for player in table.players)))
        for spectator in table.spectators:
            for played, arrived in zip(last_plays, spectator.turn_times, strict=True):
                yield arrived - played


@contextmanager
def _no_collections() -> Iterator[None]:
    """A pause of the load would bunch up the plays that follow it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
