"""The store on SQLite: a write-ahead log, a full sync at every commit, and writers in turn."""

import asyncio
import json
import os
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Final, TypeVar

import aiosqlite
from filelock import lock_descriptor, unlock_descriptor
from sqlalchemy import ColumnElement, Connection, LargeBinary, Table, cast, create_engine, event
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.pool import AsyncAdaptedQueuePool, NullPool, QueuePool

from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.record.log import RawLog
from highcard.store.database import Database, TailRow, WriteConnection

_T = TypeVar("_T")

_BUSY_SECONDS: Final = 2
_TURN_SECONDS: Final = 10
_ROWS_A_STATEMENT: Final = 2048
# CROSS JOIN fixes the order of the loops, and so of the rows; ORDER BY would sort them again.
_TAILS: Final = """
    SELECT place, e.seq, CAST(e.body AS BLOB), CAST(e.hash AS BLOB), secrets.value,
        seals.key, signature, imported
    FROM (SELECT row_number() OVER () - 1 AS place, key, value FROM json_each(?)) AS head
    CROSS JOIN events AS e ON e.game = head.key AND e.seq > head.value
    LEFT JOIN secrets ON secrets.game = e.game AND secrets.seq = e.seq
    LEFT JOIN seals ON seals.game = iif(e.seq = head.value + 1, e.game, NULL)
"""


class AlreadyServed(HighcardError):
    """Another server runs on this SQLite file."""


class _Connection(sqlite3.Connection):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # One row of broken text must not fail the query for every other game.
        self.text_factory = partial(str, encoding="utf-8", errors="replace")
        try:
            self.execute("PRAGMA cache_size = -16384")
        except sqlite3.Error:
            self.close()
            raise


_OPTIONS: Final[dict[str, Any]] = {
    "uri": True,
    "isolation_level": None,
    "timeout": _BUSY_SECONDS,
    "factory": _Connection,
}


class SqliteDatabase(Database):
    _FAILURES = (*Database._FAILURES, sqlite3.Error)
    _CONFLICTS = sqlite3.IntegrityError
    _BEGIN = "BEGIN IMMEDIATE"

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise BadInput(f"{path} is a folder, not a database")
        self.path = path.resolve()
        self._locks: dict[str, int] = {}
        readers = create_async_engine(
            "sqlite+aiosqlite://",
            async_creator=self._open_reader,
            poolclass=AsyncAdaptedQueuePool,
            pool_size=2,
            max_overflow=0,
        )
        self._bulk_readers = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(self._reading_uri(), **_OPTIONS),
            poolclass=QueuePool,
        )
        for engine in (readers.sync_engine, self._bulk_readers):
            event.listen(engine, "begin", lambda reader: reader.exec_driver_sql("BEGIN"))
        writers = create_async_engine(
            "sqlite+aiosqlite://", async_creator=self._open_writer, poolclass=NullPool
        )
        super().__init__(str(path), readers, writers)

    def exists(self) -> bool:
        return self.path.exists()

    async def in_bulk(self, read: Callable[[Connection], Iterable[_T]]) -> Iterator[_T]:
        # Rows made in this thread, just before their use, take half the time of rows from another.
        def reading() -> Iterator[_T]:
            with self.failures_explained(), self._bulk_readers.connect() as connection:
                yield from read(connection)

        # The only point at which Ctrl-C can cancel a scan.
        await asyncio.sleep(0)
        return reading()

    def claim_for_server(self) -> None:
        if not os.access(self.path, os.W_OK):
            raise HighcardError(f"{self.name} is read-only, and a server must write to it")
        if not lock_descriptor(self._lock_file("server"), blocking=False):
            raise AlreadyServed(
                f"another server is running on {self.name}; "
                "stop it, give this one another --db, or put both on PostgreSQL"
            )

    async def copy_into(self, target: Path) -> None:
        """Write one snapshot of the whole database into an empty file."""
        with self.failures_explained():
            async with self._open_reader() as reader:
                await reader.execute("VACUUM INTO ?", [str(target)])

    async def close(self) -> None:
        self._bulk_readers.dispose()
        await self._readers.dispose()
        if "writer" in self._locks:
            # Closing the last writer folds the log into the file, so it takes its turn too.
            with suppress(StorageFailed):
                async with self.writer():
                    await self._drop_writer()
        await super().close()
        while self._locks:
            os.close(self._locks.popitem()[1])

    def as_bytes(self, column: ColumnElement[Any]) -> ColumnElement[bytes]:
        return cast(column, LargeBinary)

    async def exclude_writers(self, writer: WriteConnection, *, migrating: bool = False) -> None:
        """BEGIN IMMEDIATE has done so."""

    async def insert(
        self, writer: WriteConnection, table: Table, rows: Sequence[Sequence[Any]]
    ) -> None:
        marks = ",".join("?" * len(table.columns))
        await _insert(writer, table.name, marks, [value for row in rows for value in row])

    async def append(self, writer: WriteConnection, logs: Sequence[RawLog]) -> set[str]:
        values: list[object] = []
        for log in logs:
            game_id = log.game_id
            for seq, body, digest in log.rows:
                # The driver binds a bytearray at once, but first looks for an adapter for bytes.
                values += (game_id, seq, body.decode(), bytearray(digest))
        await _insert(writer, "events", "?,?,?,?", values)
        return set()

    def appends_in_one_statement(self, logs: Sequence[RawLog]) -> bool:
        return sum(len(log.rows) for log in logs) <= _ROWS_A_STATEMENT

    async def tails(self, driver: Any, heads: Mapping[str, int]) -> Sequence[TailRow]:
        rows: list[TailRow] = await driver.execute_fetchall(_TAILS, [json.dumps(heads)])
        return rows

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.path.parent).free

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        # SQLite before 3.51.3 can corrupt a database when two connections write or checkpoint
        # at the same instant (sqlite.org/wal.html, "WAL-reset bug").
        lock, give_up = self._lock_file("writer"), time.monotonic() + _TURN_SECONDS
        while not lock_descriptor(lock, blocking=False):
            if time.monotonic() > give_up:
                raise StorageFailed(f"another program has kept it locked for {_TURN_SECONDS} s")
            await asyncio.sleep(0.001)
        try:
            yield
        finally:
            unlock_descriptor(lock)

    def _lock_file(self, role: str) -> int:
        if role not in self._locks:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._locks[role] = os.open(f"{self.path}-{role}.lock", os.O_RDWR | os.O_CREAT, 0o666)
        return self._locks[role]

    def _reading_uri(self) -> str:
        # A reader makes the log's index beside the file, which read-only media do not allow.
        frozen = not (os.access(self.path.parent, os.W_OK) or Path(f"{self.path}-wal").exists())
        return f"{self.path.as_uri()}?{'immutable=1' if frozen else 'mode=ro'}"

    def _open_reader(self) -> aiosqlite.Connection:
        return aiosqlite.connect(self._reading_uri(), **_OPTIONS)

    async def _open_writer(self) -> aiosqlite.Connection:
        if not self.exists():
            # It will hold the cards of running games.
            self.path.touch(mode=0o600)
        connection = await aiosqlite.connect(f"{self.path.as_uri()}?mode=rw", **_OPTIONS)
        try:
            await connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 4000;"
                "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF"
            )
        except BaseException:
            await connection.close()
            raise
        return connection


async def _insert(writer: WriteConnection, table: str, marks: str, values: list[Any]) -> None:
    """Insert many rows a statement: `executemany` would wait for the GIL again after each row."""
    width = marks.count("?")
    for start in range(0, len(values), width * _ROWS_A_STATEMENT):
        chunk = values[start : start + width * _ROWS_A_STATEMENT]
        rows = len(chunk) // width
        statement, room = _insert_statement(table, marks, (rows - 1).bit_length())
        chunk += [0] * (width * (room - rows))
        await writer.driver.execute_fetchall(statement, [*chunk, rows])


@lru_cache
def _insert_statement(table: str, marks: str, size_class: int) -> tuple[str, int]:
    """Sizes double, and LIMIT cuts the padding off, so that a few prepared statements serve."""
    room = 2**size_class
    values = ",".join([f"({marks})"] * room)
    return f"INSERT INTO {table} SELECT * FROM (VALUES {values}) LIMIT ?", room
