"""Making files durable."""

import os
from pathlib import Path


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of files, to disk."""
    if path.is_dir() and os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
