"""Starting `highcard serve` again and again, each time as a fork of a process that has loaded it.

Imports are most of a start-up, and a kill among them would test nothing.
"""

import os
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Final

from benchmarks.errors import require
from highcard_clients.cli.__main__ import start
from tests.support import ROOT
from tests.support.programs import wait_until

_LOADED: Final = (
    "highcard_clients.cli.main",
    "highcard_clients.cli.hosting.serving",
    "highcard.store.upgrading",
    "sqlalchemy.dialects.sqlite",
)


class ForkedServer:
    def __init__(self, db: str | Path, port: int, log: Path, *, without_fsync: bool) -> None:
        self.url, self._log = f"http://127.0.0.1:{port}", log
        launcher = [*["eatmydata"] * without_fsync, sys.executable, "-m", __name__, str(log)]
        self._launcher = subprocess.Popen(
            [*launcher, "serve", "--db", str(db), "--port", str(port)],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    @property
    def log(self) -> str:
        return self._log.read_text()

    def launch(self) -> None:
        self._log.write_text("")
        self._ask()

    def start(self) -> None:
        self.launch()
        wait_until(lambda: self.url in self.log or "highcard: " in self.log, "the server to listen")
        require(self.url in self.log, f"the server did not start: {self.log}")

    def kill(self) -> int | None:
        """Return the exit status if it had ended by itself."""
        status = self._ask()
        return None if status == -signal.SIGKILL else status

    def close(self) -> None:
        self._launcher.communicate()

    def _ask(self) -> int:
        assert self._launcher.stdin and self._launcher.stdout
        self._launcher.stdin.write(b"\n")
        self._launcher.stdin.flush()
        return int(self._launcher.stdout.readline())


def _launch_and_kill_in_turn(log: str) -> None:
    """One line of input starts a server, and the next, or the end of the input, kills it."""
    for module in _LOADED:
        import_module(module)
    while sys.stdin.readline():
        if not (pid := os.fork()):
            output = os.open(log, os.O_WRONLY)
            os.dup2(output, sys.stdout.fileno())
            os.dup2(output, sys.stderr.fileno())
            start()
            return
        print(pid, flush=True)
        try:
            sys.stdin.readline()
        finally:
            os.kill(pid, signal.SIGKILL)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


if __name__ == "__main__":
    _launch_and_kill_in_turn(sys.argv.pop(1))
