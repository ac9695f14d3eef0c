"""Databases of many games, which take minutes to fill, and so last for the whole run."""

import json
import os
import shutil
from pathlib import Path
from typing import Final

from benchmarks.errors import require
from benchmarks.programs import bytes_stored, command, simulate
from benchmarks.run import Run, note

# For the write-ahead log, and so as not to fill the disk.
_SPARE_BYTES: Final = 2**30
# As many as fill a page of a list.
_HEARTS_GAMES: Final = 50


def archive_of(run: Run, games: int) -> Path:
    """Return a database of so many ended games. Ada played only in the oldest.

    The next few are of Hearts, so that a list of those must pass over all the rest.
    """
    folder = run.folder / "archives"
    if (db := folder / f"{games}.db").exists():
        return db
    note(f"  simulating up to {games:,} games")
    if smaller := [one for one in folder.glob("*.db") if size_of(one) < games]:
        start = max(smaller, key=size_of)
        needed = bytes_stored(start) * games // size_of(start) + _SPARE_BYTES
        enough = shutil.disk_usage(folder).free > needed
        require(enough, f"this needs {needed / 1e9:.1f} GB free; TMPDIR can name another disk")
        command("db", "backup", db, "--db", start)
        simulate(db, games - size_of(start))
    else:
        command("run", "--players", "Ada,Bo", "--db", db)
        hearts = ["--ruleset", "hearts", "--option", "hands=1", "--games", _HEARTS_GAMES]
        command("simulate", *hearts, "--db", db)
        simulate(db, games - 1 - _HEARTS_GAMES)
    os.sync()
    return db


def size_of(db: Path) -> int:
    return int(db.stem)


def ids_in(db: Path) -> list[str]:
    """Return the ended games, newest first."""
    lines = command(
        "games", "--status", "finished", "--ruleset", "any", "--limit", 0, "--json", "--db", db
    ).splitlines()
    require(len(lines) == size_of(db), f"{db.name} holds {len(lines):,} games")
    return [json.loads(line)["id"] for line in lines]
