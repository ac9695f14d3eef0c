"""Connections to a SQLite file: how each kind is opened, and the thread that runs one."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Final, TypeVar

import aiosqlite

from highcard.store.backends.sqlite_rows import Appender
from highcard.store.stored import StoredStream

_T = TypeVar("_T")

_BUSY_SECONDS: Final = 2
# SQLite opens a file only when a statement first needs it.
_FOR_READING: Final = "SELECT count(*) FROM sqlite_master"
_FOR_WRITING: Final = f"""
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 4000;
    PRAGMA cache_size = -16384; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;
    {_FOR_READING}
"""


def connect(path: Path, mode: str) -> sqlite3.Connection:
    """Open a file under one of SQLite's URI parameters: mode=rw, mode=ro or immutable=1."""
    connection = sqlite3.connect(
        f"{path.as_uri()}?{mode}",
        uri=True,
        isolation_level=None,
        timeout=_BUSY_SECONDS,
        check_same_thread=False,
        # An insert is a statement of its own for each number of rows.
        cached_statements=512,
    )
    # One row of broken text must not fail the query for every other game.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")
    try:
        connection.executescript(_FOR_WRITING if mode == "mode=rw" else _FOR_READING)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


class ThreadedConnection(aiosqlite.Connection):
    """aiosqlite's connection, which can also do many statements in one trip to its thread."""

    @classmethod
    async def open(cls, connector: Callable[[], sqlite3.Connection]) -> "ThreadedConnection":
        connection = cls(connector, iter_chunk_size=64)
        try:
            await connection
        except BaseException:
            # The thread reports its end to the event loop, so it must end before the loop does.
            connection._thread.join()
            raise
        return connection

    async def run(self, work: Callable[..., _T], *arguments: Any) -> _T:
        """Call a function with the plain connection and these arguments."""
        outcome: _T = await self._execute(work, self._conn, *arguments)  # type: ignore[no-untyped-call]
        return outcome

    @property
    def plain(self) -> sqlite3.Connection:
        """The connection itself, which may be used while the thread has no work."""
        return self._conn

    async def append(self, changes: Sequence[StoredStream]) -> set[str]:
        return await self.run(lambda _: self._appender.append(changes))

    @cached_property
    def _appender(self) -> Appender:
        return Appender(self._conn)
