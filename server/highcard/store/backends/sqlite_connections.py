"""Connections to a SQLite file: how each kind is opened, and the thread that runs one."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from time import monotonic
from typing import Any, Final, TypeVar

import aiosqlite

from highcard.store.backends.sqlite_rows import Appender
from highcard.store.stored import StoredGame

_T = TypeVar("_T")

_BUSY_SECONDS: Final = 2
_MOMENT_SECONDS: Final = 0.25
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
    )
    # One row of broken text must not fail the query for every other game.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")
    try:
        connection.executescript(_FOR_WRITING if mode == "mode=rw" else _FOR_READING)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def make_standalone(path: Path) -> None:
    """Fold the log into a file that nobody has open, which can then be read without one."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")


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

    async def append(self, changes: Sequence[StoredGame]) -> set[str]:
        return await self.run(lambda _: self._appender.append(changes))

    async def data_version(self) -> int | None:
        """Return a number that changes when another connection commits, up to a moment late."""
        appender = self._appender
        if monotonic() - appender.looked_at > _MOMENT_SECONDS:
            await self.run(lambda _: appender.look_for_others())
        return appender.data_version

    @cached_property
    def _appender(self) -> Appender:
        return Appender(self._conn)
