"""What a run needs of the machine, and what a reader should know of it."""

import os
import platform
import re
import resource
import sqlite3
from pathlib import Path

import psutil

from benchmarks.errors import require


def require_disk(folder: Path) -> None:
    require(
        _file_system(folder) not in ("tmpfs", "ramfs"),
        f"{folder.parent} is in memory, where a sync is free; set TMPDIR to a folder on a disk",
    )


def allow_open_files(wanted: int) -> None:
    """Raise the limit for this process and the servers that it starts."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    require(most >= wanted, f"this needs {wanted:,} open files, and `ulimit -Hn` is {most:,}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))


def description(folder: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {_file_system(folder)}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )


def _file_system(folder: Path) -> str:
    mounts = [m for m in psutil.disk_partitions(all=True) if folder.is_relative_to(m.mountpoint)]
    return max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype
