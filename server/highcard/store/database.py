"""What the store needs of a database. SQLite and PostgreSQL each fill in their part."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, Table
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.record.log import RawLog

_T = TypeVar("_T")

# The game's place among those asked for; seq, body and hash; the event's secret; and, at least
# in a game's first row, its seal's key, signature and `imported`.
TailRow = tuple[int, int, bytes, bytes, str | None, str | None, str | None, bool | None]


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

    def __init__(self, name: str, readers: AsyncEngine, writers: AsyncEngine) -> None:
        # Fit for messages and logs: it holds no password.
        self.name = name
        self._readers = readers
        self._writers = writers
        self._writer: WriteConnection | None = None
        self._writer_in_use = asyncio.Lock()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        """Give a read-only connection that sees one snapshot."""
        with self.failures_explained():
            async with self._readers.connect() as connection:
                yield connection

    async def in_bulk(self, read: Callable[[Connection], Iterable[_T]]) -> Iterator[_T]:
        """Read much from one snapshot. This may block the event loop, so no server calls it."""
        async with self.reading() as connection:
            return iter(await connection.run_sync(lambda blocking: list(read(blocking))))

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

    @contextmanager
    def failures_explained(self) -> Iterator[None]:
        try:
            yield
        except self._FAILURES as error:
            # SQLAlchemy's own message quotes the statement's values, and those can be secret.
            cause = error.orig if isinstance(error, DBAPIError) else error
            text = str(cause).partition("\n")[0] or type(cause).__name__
            if isinstance(cause, self._CONFLICTS):
                raise Conflict(f"the database refused the events: {text}") from None
            raise StorageFailed(text) from cause

    async def close(self) -> None:
        await self._readers.dispose()
        await self._drop_writer()
        await self._writers.dispose()

    async def _connect_writer(self) -> WriteConnection:
        connection = await self._writers.connect()
        self._writer = WriteConnection(
            connection, (await connection.get_raw_connection()).driver_connection
        )
        return self._writer

    async def _drop_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            await writer.connection.invalidate()
            await writer.connection.close()

    @abstractmethod
    def exists(self) -> bool:
        """Whether there is anything to connect to."""

    @abstractmethod
    def _turn_to_write(self) -> AbstractAsyncContextManager[None]:
        """Wait until no other process is in the way."""

    @abstractmethod
    def as_bytes(self, column: ColumnElement[Any]) -> ColumnElement[bytes]:
        """Select a column as the very bytes that it holds."""

    @abstractmethod
    async def exclude_writers(self, writer: WriteConnection, *, migrating: bool = False) -> None:
        """Hold back other processes' appends, or their migrations, until the transaction ends."""

    @abstractmethod
    async def insert(
        self, writer: WriteConnection, table: Table, rows: Sequence[Sequence[Any]]
    ) -> None:
        """Insert whole rows."""

    @abstractmethod
    async def append(self, writer: WriteConnection, logs: Sequence[RawLog]) -> set[str]:
        """Insert events. Either raise Conflict, or return the games whose next seq was taken."""

    @abstractmethod
    def appends_in_one_statement(self, logs: Sequence[RawLog]) -> bool:
        """Whether `append` is all or nothing without a transaction around it."""

    @abstractmethod
    async def tails(self, driver: Any, heads: Mapping[str, int]) -> Sequence[TailRow]:
        """Return each game's events after a seq, game by game and in order."""

    @abstractmethod
    def free_bytes(self) -> int | None:
        """Return the room left on the database's disk, where that can be known."""
