"""The files of a SQLite database, and noticing when they are no longer the ones that were opened.

SQLite itself goes on committing to a file that has been deleted, and applies a write-ahead log
to whichever file lies beside it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor


class SqliteFiles:
    def __init__(self, path: Path) -> None:
        self.main = path
        self.log = Path(f"{path}-wal")
        self.log_index = Path(f"{path}-shm")
        self._locks: dict[str, int] = {}
        # By path: the files that the writer has open.
        self._opened: dict[str, tuple[int, int] | None] = {}
        self._loss: str | None = None

    @property
    def are_written(self) -> bool:
        return bool(self._opened)

    def lock_file(self, role: str) -> int:
        if role not in self._locks:
            self.main.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._locks[role] = os.open(self._lock_path(role), os.O_RDWR | os.O_CREAT, 0o666)
        return self._locks[role]

    def try_lock(self, role: str) -> bool:
        return lock_descriptor(self.lock_file(role), blocking=False)

    def writer_opened(self) -> None:
        """Remember the files, and leave a note of which database the log belongs to."""
        self._opened.setdefault(str(self.main), _identity(self.main))
        self._opened |= {str(path): _identity(path) for path in (self.log, self.log_index)}
        self._write_note(f"{_identity(self.log)};{self._opened[str(self.main)]}")

    @contextmanager
    def writer_closing(self) -> Iterator[None]:
        """The log goes with the last connection, and the next writer may find another."""
        for path in (self.log, self.log_index):
            self._opened.pop(str(path), None)
        yield
        if self._opened and not self.log.exists():
            self._write_note("")

    def loss(self) -> str | None:
        """Say which file has gone from under the writer. Once one has, it stays gone."""
        if not self._loss:
            for path, identity in self._opened.items():
                if (found := _identity(path)) != identity:
                    fate = "replaced" if found else "deleted or moved"
                    self._loss = f"{path} was {fate} while in use; start the program again"
                    break
        return self._loss

    def remove_own_log(self) -> None:
        """Keep the writer's emptied log from any database that has taken the old one's place."""
        if _identity(self.main) != self._opened[str(self.main)]:
            for path in (self.log, self.log_index):
                if _identity(path) == self._opened.get(str(path)):
                    path.unlink(missing_ok=True)

    def log_has_commits(self) -> bool:
        with suppress(FileNotFoundError):
            return self.log.stat().st_size > 0
        return False

    def log_is_another_s(self) -> bool:
        """Whether the log was written for a file that has since been replaced."""
        with suppress(OSError):
            log, _, main = self._lock_path("writer").read_text("ascii", "replace").partition(";")
            is_same_log = self.log_has_commits() and log == str(_identity(self.log))
            return is_same_log and main.strip() != str(_identity(self.main))
        return False

    def version(self) -> tuple[int, ...]:
        """Return something that changes whenever the main file does."""
        status = self.main.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def close(self) -> None:
        while self._locks:
            os.close(self._locks.popitem()[1])

    def _lock_path(self, role: str) -> Path:
        return Path(f"{self.main}-{role}.lock")

    def _write_note(self, note: str) -> None:
        # A full disk must not stop a writer here: the note only guards against a mistake.
        with suppress(OSError):
            lock = self.lock_file("writer")
            os.lseek(lock, 0, os.SEEK_SET)
            os.write(lock, note.ljust(128).encode())


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 - every commit asks, and pathlib takes twice as long
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino
