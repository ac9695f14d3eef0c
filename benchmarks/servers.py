"""Starting the servers that are measured, and reading their CPU time."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.errors import require
from benchmarks.load import to_boardgame, to_highcard, to_relay
from benchmarks.load.crowd import Host
from benchmarks.programs import program_of
from benchmarks.run import OURS
from tests.support.programs import ServerProcess

_PEERS: Final = Path(__file__).with_name("peers")
_BOARDGAME: Final = _PEERS / "boardgame.io"


class Server(NamedTuple):
    pid: int
    port: int
    host: Host


def cpu_seconds(pid: int) -> float:
    """Return user and system time of all threads, to the nanosecond: clock_getcpuclockid(3)."""
    return time.clock_gettime(~pid << 3 | 2)


@contextmanager
def highcard_server(
    folder: Path, db: str | Path | None = None, side: str = OURS
) -> Iterator[Server]:
    """Run `highcard serve` with its defaults, on a new SQLite file unless given a database."""
    with tempfile.TemporaryDirectory(dir=folder) as own:
        server = ServerProcess(
            db or Path(own, "games.db"), Path(own, "server.log"), program=program_of(side)
        )
        try:
            server.start()
            host = partial(to_highcard.open_table, [server.port] * 2)
            yield Server(server.process.pid, server.port, host)
        finally:
            server.kill()


@contextmanager
def boardgame_server() -> Iterator[Server]:
    _install_boardgame()
    with _peer(["node", _BOARDGAME / "server.js"], NODE_ENV="production") as (pid, port):
        yield Server(pid, port, partial(to_boardgame.open_table, port))


@contextmanager
def relay_server() -> Iterator[Server]:
    with _peer([sys.executable, _PEERS / "relay.py"]) as (pid, port):
        yield Server(pid, port, partial(to_relay.open_table, port))


@contextmanager
def _peer(command: Sequence[str | Path], **settings: str) -> Iterator[tuple[int, int]]:
    """Run a program that prints its port once it listens."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | settings) as process:
        try:
            assert process.stdout
            port = process.stdout.readline().strip()
            require(port.isdigit(), f"{command[-1]} did not start")
            yield process.pid, int(port)
        finally:
            process.kill()


@cache
def _install_boardgame() -> None:
    require(shutil.which("npm"), "boardgame.io needs Node.js and npm; or give --only-ours")
    command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    done = subprocess.run(command, cwd=_BOARDGAME, capture_output=True, text=True)
    require(done.returncode == 0, f"npm could not install boardgame.io:\n{done.stderr}")
