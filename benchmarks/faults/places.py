"""Where the database lies, and what else goes wrong there when the server is killed."""

import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, Literal

from benchmarks.errors import require
from tests.support.postgres import Postgres, programs_folder

Trouble = Literal["sqlite", "postgresql", "power"]

_CRASH_SHARE: Final = 0.2
# The image is sparse, so only what is written takes room.
_DISK_BYTES: Final = 8 * 2**30


class Place:
    """A SQLite file, whose operating system keeps all that was written."""

    def __init__(self, db: str | Path) -> None:
        self.db = db
        self.outages = 0

    def under_load(self, luck: random.Random) -> None:
        """Do what harm it does while the server runs."""

    def after_kill(self) -> None:
        """Lose whatever is lost along with the server."""


class _CrashingPostgres(Place):
    def __init__(self, postgres: Postgres) -> None:
        super().__init__(postgres.new_database())
        self._postgres = postgres

    def under_load(self, luck: random.Random) -> None:
        if self.outages == 0 or luck.random() < _CRASH_SHARE:
            self._postgres.stop()
            self._postgres.start()
            self.outages += 1


class _FailingPower(Place):
    """An ext4 image holds only what was synced; the rest is in the cache above it."""

    def __init__(self, folder: Path) -> None:
        self._image, self._mounted = folder / "disk.img", folder / "disk"
        super().__init__(self._mounted / "games.db")
        self._mounted.mkdir()
        with self._image.open("wb") as image:
            image.truncate(_DISK_BYTES)
        _run("mkfs.ext4", "-q", "-J", "size=8", self._image)
        self._mount()

    def after_kill(self) -> None:
        at_the_outage = self._image.with_suffix(".copy")
        _run("cp", "--sparse=always", self._image, at_the_outage)
        self.unmount()
        at_the_outage.replace(self._image)
        self._mount()
        self.outages += 1

    def unmount(self) -> None:
        _run("umount", self._mounted)

    def _mount(self) -> None:
        # Left to itself, ext4 would sync every five seconds, and save a careless server.
        _run("mount", "-o", "loop,commit=3600", self._image, self._mounted)


def can_lose_power() -> bool:
    return (
        os.geteuid() == 0 and Path("/dev/loop-control").exists() and bool(shutil.which("mkfs.ext4"))
    )


@contextmanager
def place_for(trouble: Trouble, folder: Path) -> Iterator[Place]:
    if trouble == "postgresql":
        require(programs_folder(), "PostgreSQL is not installed: there is no initdb")
        with Postgres() as postgres:
            yield _CrashingPostgres(postgres)
    elif trouble == "power":
        require(can_lose_power(), "a loss of power needs root, loop devices and mkfs.ext4")
        disk = _FailingPower(folder)
        try:
            yield disk
        finally:
            disk.unmount()
    else:
        yield Place(folder / "games.db")


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    require(done.returncode == 0, f"{command[0]} failed: {done.stderr}")
