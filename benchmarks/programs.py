"""Running `highcard` commands to their end, and timing work."""

import json
import os
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

from benchmarks.errors import require
from benchmarks.run import OURS
from tests.support.programs import PROGRAM, highcard
from tests.support.release import RELEASE

T = TypeVar("T")

_MOST_SECONDS: Final = 1800


class Cost(NamedTuple):
    seconds: float
    # Of this process, and of all that it started and waited for.
    cpu_seconds: float


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder, and keep the programs away from the user's data and settings."""
    with tempfile.TemporaryDirectory(prefix="highcard-bench-") as folder:
        for name in [name for name in os.environ if name.startswith("HIGHCARD_")]:
            del os.environ[name]
        os.environ["HIGHCARD_HOME"] = str(Path(folder, "home"))
        yield Path(folder).resolve()


def timed(work: Callable[[], T]) -> tuple[T, Cost]:
    started, cpu_before = time.perf_counter(), _cpu_seconds()
    outcome = work()
    return outcome, Cost(time.perf_counter() - started, _cpu_seconds() - cpu_before)


def program_of(side: str) -> list[str]:
    """Return the `highcard` program of today's code, or else that of the release."""
    require(side == OURS or RELEASE.is_installed(), "the release is not installed; run: make bench")
    return list(PROGRAM if side == OURS else RELEASE.program)


def command(*arguments: object, side: str = OURS) -> str:
    output: str = highcard(*arguments, program=program_of(side), timeout=_MOST_SECONDS).stdout
    return output


def simulate(db: Path, games: int, side: str = OURS) -> int:
    """Return the number of events that were stored."""
    report = json.loads(command("simulate", "--games", games, "--db", db, "--json", side=side))
    require(report["games"] == games, f"simulate played {report['games']} of {games} games")
    return int(report["events"])


def bytes_stored(db: Path) -> int:
    return sum(path.stat().st_size for path in (db, Path(f"{db}-wal")) if path.exists())


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
