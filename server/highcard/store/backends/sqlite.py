"""The store on SQLite: a write-ahead log, a full sync at every commit, and writers in turn."""

import asyncio
import os
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Final, TypeVar

from filelock import unlock_descriptor
from sqlalchemy import ColumnElement, Connection, LargeBinary, Table, cast, event
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine
from sqlalchemy.pool import AsyncAdaptedQueuePool, NullPool

from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.store.backends import sqlite_rows
from highcard.store.backends.sqlite_connections import ThreadedConnection, connect
from highcard.store.backends.sqlite_files import SqliteFiles
from highcard.store.backends.sqlite_readers import DISK_ERRORS, Readers, plain
from highcard.store.database import ALL, Database, WriteConnection
from highcard.store.stored import StoredStream

_T = TypeVar("_T")

# The first to take more than 999 values in a statement.
_OLDEST: Final = (3, 32)
_TURN_SECONDS: Final = 10
_STALE_LOG_SECONDS: Final = 2
_NEXT_TO_NOTHING: Final = 2**20


class AlreadyServed(HighcardError):
    """Another server runs on this SQLite file."""


class SqliteDatabase(Database):
    _FAILURES = (*Database._FAILURES, sqlite3.Error)
    _CONFLICTS = sqlite3.IntegrityError
    _BEGIN = "BEGIN IMMEDIATE"
    _BEGIN_SNAPSHOT = "SELECT count(*) FROM sqlite_master"

    def __init__(self, path: Path, name: str | None = None) -> None:
        if sqlite3.sqlite_version_info < _OLDEST:
            raise HighcardError(
                f"Highcard needs SQLite {_OLDEST[0]}.{_OLDEST[1]} or later, and this Python has "
                f"{sqlite3.sqlite_version}; use a newer Python build, or PostgreSQL"
            )
        if path.is_dir():
            raise BadInput(f"{path} is a folder, not a database")
        self.path = path.resolve()
        self._files = SqliteFiles(self.path)
        self._threads = ThreadPoolExecutor(2, "sqlite-reader")
        self._blocking = Readers(self._files)
        # How often this program has written anything but moves, and each poll's last answer.
        self._own_writes = 0
        self._polled: dict[object, tuple[object, Any]] = {}
        readers = create_async_engine(
            "sqlite+aiosqlite://",
            async_creator=lambda: ThreadedConnection.open(self._blocking.connect),
            poolclass=AsyncAdaptedQueuePool,
            pool_size=2,
            max_overflow=2,
        )
        event.listen(readers.sync_engine, "begin", lambda reader: reader.exec_driver_sql("BEGIN"))
        writers = create_async_engine(
            "sqlite+aiosqlite://",
            async_creator=lambda: ThreadedConnection.open(self._open_writer),
            poolclass=NullPool,
        )
        super().__init__(name or str(path), str(self.path), readers, writers)

    async def exists(self) -> bool:
        # A server that is still running on the old file takes its log away in a moment.
        give_up = time.monotonic() + _STALE_LOG_SECONDS
        while self.path.exists() and self._files.log_is_another_s():
            if time.monotonic() > give_up:
                raise HighcardError(
                    f"{self.name} has replaced a database that was in use, whose log would corrupt "
                    f"it; stop any server on it, and move {self._files.log} and "
                    f"{self._files.log_index} away"
                )
            await asyncio.sleep(0.05)
        return self.path.exists()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        await self._fail_if_lost()
        with self._blocking.unless_changed():
            async with super().reading() as connection:
                yield connection

    async def read(self, work: Callable[[Connection], _T]) -> _T:
        def reading() -> _T:
            with self.failures_explained(), self._blocking.snapshot() as connection:
                return work(connection)

        if self._snapshot:
            return await super().read(work)
        await self._fail_if_lost()
        return await asyncio.get_running_loop().run_in_executor(self._threads, reading)

    async def poll(self, work: Callable[[Connection], _T]) -> _T:
        # Asking whether anything has been written halves an idle server's CPU.
        await self._fail_if_lost()
        with self.failures_explained():
            async with self._writer_in_use:
                writer, own = self._writer, self._own_writes
                others = writer and await writer.driver.execute_fetchall("PRAGMA data_version")
        version = writer, own, others
        if not (writer and work in self._polled and self._polled[work][0] == version):
            self._polled[work] = version, await self.read(work)
        answer: _T = self._polled[work][1]
        return answer

    async def in_bulk(self, work: Callable[[Connection], Iterable[_T]]) -> Iterator[_T]:
        # Rows made in this thread, just before their use, take half the time of rows from another.
        def reading() -> Iterator[_T]:
            with self.failures_explained(), self._blocking.snapshot() as connection:
                for item in work(connection):
                    self._blocking.fail_if_changed()
                    yield item

        if self._snapshot:
            return await super().in_bulk(work)
        # The only point at which Ctrl-C can cancel a scan.
        await asyncio.sleep(0)
        return reading()

    async def is_served(self, writer: WriteConnection) -> bool:
        if is_free := self._files.try_lock("server"):
            unlock_descriptor(self._files.lock_file("server"))
        return not is_free

    def claim_for_server(self) -> None:
        if not os.access(self.path, os.W_OK):
            raise HighcardError(f"{self.name} is read-only, and a server must write to it")
        if not self._files.try_lock("server"):
            raise AlreadyServed(
                f"another server is running on {self.name}; "
                "stop it, give this one another --db, or put both on PostgreSQL"
            )
        self._blocking.keep_pages()

    async def copy_into(self, target: Path) -> None:
        """Write one snapshot of the whole database into an empty file."""
        with self._blocking.unless_changed(), self.failures_explained():
            reader = await ThreadedConnection.open(self._blocking.connect)
            try:
                await reader.execute("VACUUM INTO ?", [str(target)])
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_FULL":
                    raise
                raise HighcardError("the backup does not fit on its disk") from None
            finally:
                await reader.interrupt()
                await reader.close()

    async def aclose(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._blocking.close()
        await self._readers.dispose()
        if self._files.are_written:
            # Closing the last writer folds the log into the file, so it takes its turn too.
            with suppress(StorageFailed):
                async with self.writer():
                    await self._drop_writer()
        await super().aclose()
        self._files.close()

    def as_bytes(self, column: ColumnElement[Any]) -> ColumnElement[bytes]:
        return cast(column, LargeBinary)

    async def exclude_writers(self, writer: WriteConnection) -> None:
        """BEGIN IMMEDIATE has done so."""

    async def insert(
        self, writer: WriteConnection, table: Table, rows: Sequence[Sequence[Any]]
    ) -> None:
        if rows:
            await writer.driver.run(sqlite_rows.insert, table.name, rows)

    async def append(self, writer: WriteConnection, changes: Sequence[StoredStream]) -> set[str]:
        lost: set[str] = await writer.driver.append(changes)
        return lost

    async def commit(self, changes: Sequence[StoredStream]) -> set[str]:
        async with self.writer() as writer:
            if not any(change.derived or change.raw.seal for change in changes):
                self._own_writes -= 1
            return await self.append(writer, changes)

    def logs(
        self, connection: Connection, heads: Mapping[str, int], most: int = ALL
    ) -> Iterator[StoredStream]:
        return sqlite_rows.read_logs(plain(connection), heads, most)

    async def tails(self, heads: Mapping[str, int]) -> list[StoredStream]:
        def read(connection: sqlite3.Connection) -> list[StoredStream]:
            return list(sqlite_rows.read_logs(connection, heads, ALL))

        async with self.writer() as writer:
            games: list[StoredStream] = await writer.driver.run(read)
            return games

    def free_bytes(self) -> int | None:
        with suppress(OSError):
            return shutil.disk_usage(self.path.parent).free
        return None

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        # SQLite before 3.51.3 can corrupt a database when two connections write or checkpoint
        # at the same instant (sqlite.org/wal.html, "WAL-reset bug").
        files, give_up = self._files, time.monotonic() + _TURN_SECONDS
        while not files.try_lock("writer"):
            if time.monotonic() > give_up:
                raise StorageFailed(f"another program has kept it locked for {_TURN_SECONDS} s")
            await asyncio.sleep(0.001)
        self._own_writes += 1
        try:
            if not files.loss():
                yield
            # Asked again after the commit, which counts only if it went to the files that stay.
            if loss := files.loss():
                await self._abandon_files()
                raise StorageFailed(loss)
        finally:
            unlock_descriptor(files.lock_file("writer"))

    async def _fail_if_lost(self) -> None:
        if loss := self._files.loss():
            if self._writer and not self._writer_in_use.locked():
                async with self.writer():
                    pass
            raise StorageFailed(loss)

    async def _abandon_files(self) -> None:
        """Put every commit into the old file, wherever that is now, and leave the new one alone."""
        if self._writer:
            with suppress(sqlite3.Error):
                await self._writer.driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            self._files.remove_own_log()
            await self._drop_writer()

    async def _connect_writer(self) -> WriteConnection:
        writer = await super()._connect_writer()
        self._files.writer_opened()
        if self._blocking.are_frozen:
            self._blocking.close()
            await self._readers.dispose()
        return writer

    async def _drop_writer(self) -> None:
        if self._writer:
            with self._files.writer_closing():
                await super()._drop_writer()

    def _open_writer(self) -> sqlite3.Connection:
        if not self.path.exists():
            # It will hold the cards of running games.
            self.path.touch(mode=0o600)
        return connect(self.path, "mode=rw")

    def _explain(self, cause: BaseException) -> str:
        text = super()._explain(cause)
        if isinstance(cause, OSError) and cause.strerror:
            return f"{cause.strerror}: {cause.filename or self.path}"
        code = getattr(cause, "sqlite_errorname", "")
        if code.startswith("SQLITE_CORRUPT"):
            return f"{text}; `highcard db copy`, of the release that wrote it, saves what is left"
        if code.startswith(DISK_ERRORS):
            folder, free = self.path.parent, self.free_bytes()
            if not os.access(self.path, os.R_OK):
                return f"this user may not read it ({text})"
            if not os.access(folder, os.W_OK):
                return f"this user cannot write in {folder} ({text})"
            if free is not None and free < _NEXT_TO_NOTHING:
                return f"the disk that holds {folder} is full ({text})"
        return text
