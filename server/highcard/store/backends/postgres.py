"""The store on PostgreSQL, where several servers may append at once."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Final

import asyncpg
from sqlalchemy import URL, ColumnElement, LargeBinary, NullPool, Table, func, literal_column
from sqlalchemy.ext.asyncio import create_async_engine

from highcard.errors import BadInput
from highcard.record.log import RawLog
from highcard.store.database import Database, TailRow, WriteConnection

_MIGRATION_LOCK: Final = 0x68696768_63617264
_SETTINGS: Final = {
    "application_name": "highcard",
    # A server that hangs in a transaction must not hold its games' next keys for long.
    "idle_in_transaction_session_timeout": "4s",
    "lock_timeout": "5s",
    # Every query here goes by key. A plan made while the tables are small would scan them.
    "enable_seqscan": "off",
    "jit": "off",
}

# A game's first new event settles its race; the rest follow only if that one won. Taking the
# keys in order keeps two servers' batches from deadlocking.
_APPEND: Final = """
    WITH batch AS (
        SELECT * FROM unnest($1::text[], $2::int[], $3::bytea[], $4::bytea[], $5::bool[])
            AS batch (game, seq, body, hash, leads)
    ), won AS (
        INSERT INTO events
        SELECT game, seq, convert_from(body, 'UTF8'), hash FROM batch WHERE leads ORDER BY game
        ON CONFLICT DO NOTHING RETURNING game
    ), rest AS (
        INSERT INTO events
        SELECT game, seq, convert_from(body, 'UTF8'), hash FROM batch
        WHERE NOT leads AND game IN (SELECT game FROM won)
    )
    SELECT game FROM batch WHERE leads AND game NOT IN (SELECT game FROM won)
"""
_TAILS: Final = """
    SELECT place - 1, e.seq, convert_to(e.body, 'UTF8'), e.hash,
        (SELECT value FROM secrets WHERE game = e.game AND seq = e.seq), key, signature, imported
    FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS head (game, seq, place)
    JOIN events AS e ON e.game = head.game AND e.seq > head.seq
    LEFT JOIN seals ON seals.game = head.game
    ORDER BY place, e.seq
"""


class PostgresDatabase(Database):
    _FAILURES = (
        *Database._FAILURES,
        asyncpg.PostgresError,
        asyncpg.InterfaceError,
        asyncpg.InternalClientError,
    )
    _CONFLICTS = asyncpg.IntegrityConstraintViolationError
    _BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"

    def __init__(self, url: URL) -> None:
        self._dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
        readers = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self.connect,
            isolation_level="REPEATABLE READ",
            pool_size=2,
            max_overflow=2,
            pool_pre_ping=True,
        )
        writers = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self.connect,
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
        )
        public = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        super().__init__(public.render_as_string(), readers, writers)

    async def connect(self) -> Any:
        """Open a bare connection, which is the caller's to close."""
        connection = await asyncpg.connect(
            self._dsn, timeout=5, command_timeout=15, server_settings=_SETTINGS
        )
        encoding = connection.get_settings().server_encoding
        if encoding not in ("UTF8", "SQL_ASCII"):
            connection.terminate()
            raise BadInput(f"{self.name} is encoded as {encoding}, and names need UTF8")
        return connection

    def exists(self) -> bool:
        return True

    def as_bytes(self, column: ColumnElement[Any]) -> ColumnElement[bytes]:
        if isinstance(column.type, LargeBinary):
            return column
        return func.convert_to(column, literal_column("'UTF8'"), type_=LargeBinary)

    async def exclude_writers(self, writer: WriteConnection, *, migrating: bool = False) -> None:
        await writer.driver.execute(
            "SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '60s';"
            f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            if migrating
            else "LOCK TABLE events IN SHARE MODE"
        )

    async def insert(
        self, writer: WriteConnection, table: Table, rows: Sequence[Sequence[Any]]
    ) -> None:
        if rows:
            arrays = (f"${n}::{column.type}[]" for n, column in enumerate(table.columns, 1))
            statement = f"INSERT INTO {table.name} SELECT * FROM unnest({', '.join(arrays)})"
            await writer.driver.execute(statement, *zip(*rows, strict=True))

    async def append(self, writer: WriteConnection, logs: Sequence[RawLog]) -> set[str]:
        rows = [(log.game_id, *row, row is log.rows[0]) for log in logs for row in log.rows]
        lost = await writer.driver.fetch(_APPEND, *zip(*rows, strict=True))
        return {game_id for (game_id,) in lost}

    def appends_in_one_statement(self, logs: Sequence[RawLog]) -> bool:
        return True

    async def tails(self, driver: Any, heads: Mapping[str, int]) -> Sequence[TailRow]:
        rows: list[TailRow] = await driver.fetch(_TAILS, list(heads), list(heads.values()))
        return rows

    def free_bytes(self) -> None:
        return None

    def _turn_to_write(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()
