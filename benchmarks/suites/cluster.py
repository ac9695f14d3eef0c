"""The work of `plays` on PostgreSQL, with one server and with two."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

import psutil

from benchmarks.errors import require
from benchmarks.load.crowd import PLAYS, Crowd, Table
from benchmarks.load.playing import flat_out, warm_up
from benchmarks.load.to_highcard import open_table
from benchmarks.run import Row, Run, Target
from benchmarks.servers import cpu_seconds, highcard_server
from tests.support.nginx import Nginx, nginx_program
from tests.support.postgres import Postgres, programs_folder


class Layout(NamedTuple):
    name: str
    servers: int
    # Given the servers' ports, chooses one for each seat of a table.
    place: Callable[[random.Random, list[int]], list[int]]
    through_nginx: bool = False


def _independently(luck: random.Random, ports: list[int]) -> list[int]:
    return luck.choices(ports, k=2)


def _apart(luck: random.Random, ports: list[int]) -> list[int]:
    return luck.sample(ports, k=2)


_SQLITE: Final = Layout("SQLite", 1, _independently)
_ONE: Final = Layout("one server", 1, _independently)
_ONE_ROUTED: Final = Layout("one server behind nginx", 1, _independently, through_nginx=True)
_ROUTED: Final = Layout("two servers behind nginx", 2, _independently, through_nginx=True)
_TWO: Final = Layout("two servers, players placed at random", 2, _independently)
_APART: Final = Layout("two servers, players always apart", 2, _apart)


def measure(run: Run) -> list[Row]:
    require(programs_folder(), "PostgreSQL is not installed: there is no initdb")
    require(nginx_program(), "nginx is not installed")
    with Postgres() as postgres:
        for layout in run.interleaved([_SQLITE, _ONE, _ONE_ROUTED, _ROUTED, _TWO, _APART], 5):
            db = None if layout is _SQLITE else postgres.new_database()
            run.record(layout.name, **_sample(run, layout, db, postgres.pid))
    one, shared = _ONE.name, (_TWO.name, _APART.name)
    work = "Plays per server CPU-second on PostgreSQL"
    servers, database = "Servers' CPU a play, µs", "PostgreSQL's own CPU a play, µs"
    routed, at_most = _ROUTED.name, Target(1.25, 1.1, at_most=True)
    return [
        run.row(work, "plays", _SQLITE.name, Target(0.6), ours=one),
        run.row(f"{servers}: {routed}", "server_us", _ONE_ROUTED.name, at_most, ours=routed),
        *(run.row(f"{servers}: {name}", "server_us", one, ours=name) for name in shared),
        run.row(f"{database}: {routed}", "postgres_us", _ONE_ROUTED.name, ours=routed),
        *(run.row(f"{database}: {name}", "postgres_us", one, ours=name) for name in shared),
    ]


def _sample(run: Run, layout: Layout, db: str | None, postgres_pid: int) -> dict[str, float]:
    """Servers start anew for each sample, or idle ones would add their polls to PostgreSQL's."""
    tables, luck = run.size(200, 20), random.Random(1)
    with ExitStack() as stack:
        servers = [
            stack.enter_context(highcard_server(run.folder, db)) for _ in range(layout.servers)
        ]
        ports = [server.port for server in servers]
        if layout.through_nginx:
            folder = Path(stack.enter_context(TemporaryDirectory(dir=run.folder)))
            ports = [stack.enter_context(Nginx(folder, ports, tls=False)).port]

        def host(spectators: int) -> Table:
            return open_table(layout.place(luck, ports), spectators)

        def clocks() -> tuple[float, float, float]:
            serving = sum(cpu_seconds(server.pid) for server in servers)
            return serving, _family_cpu_seconds(postgres_pid), time.monotonic()

        warm_up(host, tables // 5)
        with Crowd(host, tables) as crowd:
            before = clocks()
            flat_out(crowd)
            serving, storing, seconds = (b - a for a, b in zip(before, clocks(), strict=True))
    plays = tables * PLAYS
    return {
        "plays": plays / serving,
        "server_us": serving / plays * 1e6,
        "postgres_us": storing / plays * 1e6,
        "plays_a_second": plays / seconds,
    }


def _family_cpu_seconds(pid: int) -> float:
    """Return the CPU time of a process and of its children, both running and ended."""
    parent, running = psutil.Process(pid), 0.0
    for process in (parent, *parent.children()):
        with suppress(OSError):
            running += cpu_seconds(process.pid)
    times = parent.cpu_times()
    return running + times.children_user + times.children_system
