"""Reading a SQLite file, also where nothing can be written beside it.

A reader shares an index of the log with the writers, which a read-only or full disk has no room
for. Without it, a reader is sound only while nobody writes, so it watches the file for changes.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from sqlalchemy import Connection, QueuePool, create_engine

from highcard.errors import StorageFailed
from highcard.store.backends.sqlite_connections import ThreadedConnection, connect
from highcard.store.backends.sqlite_files import SqliteFiles

DISK_ERRORS: Final = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_FULL")
_LARGE_CACHE: Final = "PRAGMA cache_size = -16384"


class Readers:
    def __init__(self, files: SqliteFiles) -> None:
        self._files = files
        self._engine = create_engine("sqlite://", creator=self.connect, poolclass=QueuePool)
        # What the file was like when it first had to be taken for unchanging.
        self._frozen_as: tuple[int, ...] | None = None
        self._keeps_pages = False

    @property
    def are_frozen(self) -> bool:
        return self._frozen_as is not None

    def keep_pages(self) -> None:
        """A server's lists read the same pages again. To a scan, a large cache is only memory."""
        self._keeps_pages = True
        self._engine.dispose()

    def connect(self) -> sqlite3.Connection:
        connection = self._open()
        if self._keeps_pages:
            connection.execute(_LARGE_CACHE)
        return connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Give a connection that blocks the calling thread."""
        with self.unless_changed(), self._engine.connect() as connection:
            plain(connection).execute("BEGIN")
            yield connection

    @contextmanager
    def unless_changed(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.fail_if_changed()
            raise
        self.fail_if_changed()

    def fail_if_changed(self) -> None:
        if self._frozen_as and self._frozen_as != self._files.version():
            path = self._files.main
            raise StorageFailed(
                f"another program wrote to {path} while it was being read, and a reader can keep "
                f"in step only if it can write in {path.parent}; try again, or read a backup"
            )

    def close(self) -> None:
        self._engine.dispose()
        self._frozen_as = None

    def _open(self) -> sqlite3.Connection:
        files, version = self._files, self._files.version()
        try:
            return connect(files.main, "mode=ro")
        except sqlite3.OperationalError as error:
            has_no_index = error.sqlite_errorname.startswith(DISK_ERRORS)
            if not has_no_index or files.are_written or files.log_has_commits():
                raise
        self._frozen_as = self._frozen_as or version
        return connect(files.main, "immutable=1")


def plain(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    if isinstance(driver, ThreadedConnection):
        return driver.plain
    assert isinstance(driver, sqlite3.Connection)
    return driver
