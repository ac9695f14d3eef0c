"""A real `highcard mirror --follow`, which must never see a conflict."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from tests.support.programs import PROGRAM, wait_until


class FollowingMirror:
    def __init__(self, url: str, folder: Path) -> None:
        """Start it, and wait until it has first caught up."""
        self._url, self._db, self._log = url, folder / "mirror.db", folder / "mirror.log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [*PROGRAM, "mirror", url, "--db", self._db, "--follow"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.wait_for_update()

    @property
    def updates(self) -> int:
        return self._log.read_text().count("Copied and audited")

    def wait_for_update(self) -> None:
        """Wait until it has caught up once more, or has given up."""
        before = self.updates
        wait_until(
            lambda: self.updates > before or self._process.poll() is not None, "the mirror", 120
        )

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def faults(self) -> Iterator[str]:
        """Stop following, and hold the mirror to a server that has nothing more to add."""
        said = self._log.read_text()
        if self._process.poll() is not None or "restored" in said:
            yield f"the mirror saw a conflict or a restore: {said[-1000:]}"
        self.stop()
        for command in (("mirror", self._url), ("audit", "--all")):
            if (done := _run(*command, "--db", self._db)).returncode:
                yield f"{command[0]} failed on the mirror: {done.stdout}{done.stderr}"
        for query in (("players", "--json"), ("checkpoint",)):
            ours, theirs = _run(*query, "--db", self._db), _run(*query, "--server", self._url)
            if ours.returncode or ours.stdout != theirs.stdout:
                yield f"{query[0]} differs between the mirror and the server: {ours.stderr}"


def _run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [*PROGRAM, *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
