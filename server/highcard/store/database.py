"""What the store needs of a database. Each of `backends/` fills in its part."""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Any, ClassVar, Final, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, Table
from sqlalchemy.exc import DatabaseError, DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.store.stored import StoredStream

_T = TypeVar("_T")

# More events than any stream has.
ALL: Final = 2**31 - 2


class NoDatabase(BadInput):
    """There is nothing to read, and a command that only reads creates nothing."""


class Conflict(HighcardError):
    """The database refused rows that do not follow on from what it holds."""


class WriteConnection(NamedTuple):
    """The one connection that writes. Bulk statements go straight to its driver."""

    connection: AsyncConnection
    driver: Any


class Database(ABC):
    _FAILURES: ClassVar[tuple[type[Exception], ...]] = (SQLAlchemyError, OSError)
    _CONFLICTS: ClassVar[type[Exception]]
    _BEGIN: ClassVar[str]
    # A transaction's snapshot is that of its first query.
    _BEGIN_SNAPSHOT: ClassVar[str]

    def __init__(
        self, name: str, location: str, readers: AsyncEngine, writers: AsyncEngine
    ) -> None:
        # Fit for messages and logs: it holds no password.
        self.name = name
        # What another process opens it by. This may hold a password.
        self.location = location
        self._snapshot: AsyncConnection | None = None
        self._readers = readers
        self._writers = writers
        self._writer: WriteConnection | None = None
        self._writer_in_use = asyncio.Lock()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        """Give a read-only connection that sees one snapshot."""
        with self.failures_explained():
            if self._snapshot:
                yield self._snapshot
                return
            async with self._readers.connect() as connection:
                yield connection

    @asynccontextmanager
    async def at_one_moment(self) -> AsyncIterator[None]:
        """Let every read in the block see the database as it is now. Reads must take turns."""
        async with self.reading() as connection:
            await connection.exec_driver_sql(self._BEGIN_SNAPSHOT)
            self._snapshot = connection
            try:
                yield
            finally:
                self._snapshot = None

    async def read(self, work: Callable[[Connection], _T]) -> _T:
        """Run a function on one snapshot. On SQLite this costs far less than `reading`."""
        async with self.reading() as connection:
            return await connection.run_sync(work)

    async def poll(self, work: Callable[[Connection], _T]) -> _T:
        """The same, for a question that is asked again and again, and that no move bears on."""
        return await self.read(work)

    async def in_bulk(self, work: Callable[[Connection], Iterable[_T]]) -> Iterator[_T]:
        """Read much from one snapshot. This may block the event loop, so no server calls it."""
        return iter(await self.read(lambda connection: list(work(connection))))

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[WriteConnection]:
        """Give the writer, in a transaction that is on disk when the block ends."""
        async with self.writer() as writer:
            await writer.driver.execute(self._BEGIN)
            yield writer
            await writer.driver.execute("COMMIT")

    @asynccontextmanager
    async def writer(self) -> AsyncIterator[WriteConnection]:
        """Give the writer, on which each statement is a transaction by itself."""
        with self.failures_explained():
            async with self._writer_in_use, self._turn_to_write():
                try:
                    yield self._writer or await self._connect_writer()
                except BaseException:
                    # Closing rolls back, whatever state the connection was left in.
                    await self._drop_writer()
                    raise

    def migrating(self) -> AbstractAsyncContextManager[WriteConnection]:
        """Like `writing`, but one program at a time, and for as long as it takes."""
        return self.writing()

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        try:
            yield
        except self._FAILURES as error:
            # SQLAlchemy's own message quotes the statement's values, and those can be secret.
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            if isinstance(cause, self._CONFLICTS):
                raise Conflict(f"the database refused the events: {self._explain(cause)}") from None
            raise StorageFailed(self._explain(cause)) from cause

    async def aclose(self) -> None:
        await self._readers.dispose()
        await self._drop_writer()
        await self._writers.dispose()

    def _explain(self, cause: BaseException) -> str:
        if isinstance(cause, TimeoutError):
            return "it did not answer in time"
        return str(cause).partition("\n")[0] or type(cause).__name__

    async def _connect_writer(self) -> WriteConnection:
        connection = await self._writers.connect()
        driver = (await connection.get_raw_connection()).driver_connection
        self._writer = WriteConnection(connection, driver)
        return self._writer

    async def _drop_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            await writer.connection.invalidate()
            await writer.connection.close()

    @abstractmethod
    async def exists(self) -> bool:
        """Whether there is anything to connect to."""

    @abstractmethod
    async def is_served(self, writer: WriteConnection) -> bool:
        """Whether another program's server is running on it."""

    @abstractmethod
    def _turn_to_write(self) -> AbstractAsyncContextManager[None]:
        """Wait until no other process is in the way."""

    @abstractmethod
    def as_bytes(self, column: ColumnElement[Any]) -> ColumnElement[bytes]:
        """Select a column as the very bytes that it holds."""

    @abstractmethod
    async def exclude_writers(self, writer: WriteConnection) -> None:
        """Hold back other processes' appends until the transaction ends."""

    @abstractmethod
    async def insert(
        self, writer: WriteConnection, table: Table, rows: Sequence[Sequence[Any]]
    ) -> None:
        """Insert whole rows."""

    @abstractmethod
    async def append(self, writer: WriteConnection, changes: Sequence[StoredStream]) -> set[str]:
        """Store games' next events, with the rows beside them, in the caller's transaction.

        Events follow on when the one before them is the last, and has the hash that they chain
        from. Either return the games whose events do not, or raise Conflict.
        """

    @abstractmethod
    async def commit(self, changes: Sequence[StoredStream]) -> set[str]:
        """The same in a transaction of its own, as cheaply as can be."""

    @abstractmethod
    def logs(
        self, connection: Connection, heads: Mapping[str, int], most: int = ALL
    ) -> Iterator[StoredStream]:
        """Yield up to `most` events after each seq, in their order. Leave out those with none."""

    @abstractmethod
    async def tails(self, heads: Mapping[str, int]) -> list[StoredStream]:
        """Return `logs` for a server's commits, which must not wait behind its readers."""

    @abstractmethod
    def free_bytes(self) -> int | None:
        """Return the room left on the database's disk, where that can be known."""


@contextmanager
def unless_malformed() -> Iterator[None]:
    """Give the block up if it meets a damaged page of a SQLite file."""
    try:
        yield
    except (sqlite3.DatabaseError, DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if not getattr(cause, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            raise
