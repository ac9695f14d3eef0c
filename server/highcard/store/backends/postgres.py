"""The store on PostgreSQL, where several servers may append at once."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from typing import Any, Final

import asyncpg
from sqlalchemy import (
    ColumnElement,
    Connection,
    LargeBinary,
    NullPool,
    Table,
    func,
    literal_column,
)
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from highcard.errors import BadInput
from highcard.store import schema
from highcard.store.backends.postgres_url import PostgresUrl
from highcard.store.database import ALL, Database, WriteConnection
from highcard.store.stored import RowsBeside, StoredStream
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal

_STATEMENT_SECONDS: Final = 15
_MIGRATION_LOCK: Final = 0x68696768_63617264
# Sent as statements, since PgBouncer refuses them as start-up parameters.
# A server that hangs in a transaction must not hold its games' next keys for long. And every
# query here goes by key: a plan made while the tables are small would scan them.
# Whatever a host prefers, a commit must be on disk before it is acknowledged.
_SETTINGS: Final = """
    SET idle_in_transaction_session_timeout = '4s'; SET lock_timeout = '5s';
    SET enable_seqscan = off; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
# Appends take `events` first, so that none is caught half way and none deadlocks.
_BEGIN_MIGRATION: Final = f"""
    SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '60s';
    SET LOCAL statement_timeout = 0; SET LOCAL enable_seqscan = on;
    SELECT pg_advisory_xact_lock({_MIGRATION_LOCK});
    DO $$ BEGIN LOCK TABLE events; EXCEPTION WHEN undefined_table THEN NULL; END $$
"""
# A primary that has restarted shows commits that its standby lacks, and a later commit waits for
# them all. The row's lock lets only one connection wait, where each retry would leave another.
_WAIT_FOR_STANDBY: Final = """
    DO $$ BEGIN
        IF current_setting('synchronous_standby_names') <> '' THEN
            UPDATE alembic_version SET version_num = version_num;
        END IF;
    EXCEPTION WHEN undefined_table THEN NULL; END $$
"""
# A server that has not renewed its lease for this long is gone.
LEASE_SECONDS: Final = 4
_IS_SERVED: Final = f"""
    SELECT EXISTS (SELECT FROM servers WHERE beat > now() - interval '{LEASE_SECONDS} seconds')
"""

# A game's first new event settles its race; the rest follow only if that one won. It must chain
# from the stored one, since a database that has come back behind may hold another under that seq.
# Taking the keys in order keeps two servers' batches from deadlocking.
_APPEND: Final = """
    WITH batch AS (
        SELECT * FROM unnest($1::text[], $2::int[], $3::bytea[], $4::bytea[], $5::bool[])
            AS batch (game, seq, body, hash, leads)
    ), won AS (
        INSERT INTO events
        SELECT game, seq, convert_from(body, 'UTF8'), hash FROM batch
        WHERE leads AND (seq = 1 OR hash = sha256(
            (SELECT hash FROM events WHERE game = batch.game AND seq = batch.seq - 1) || body
        ))
        ORDER BY game ON CONFLICT DO NOTHING RETURNING game
    ), rest AS (
        INSERT INTO events
        SELECT game, seq, convert_from(body, 'UTF8'), hash FROM batch
        WHERE NOT leads AND game IN (SELECT game FROM won)
    )
    SELECT game FROM batch WHERE leads AND game NOT IN (SELECT game FROM won)
"""
_LOGS: Final = """
    SELECT head.game, seqs, bodies, hashes, key, signature, imported, secret_seqs, secrets
    FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS head (game, seq, place)
    JOIN LATERAL (
        SELECT array_agg(seq) AS seqs, array_agg(convert_to(body, 'UTF8')) AS bodies,
            array_agg(hash) AS hashes
        FROM (
            SELECT * FROM events WHERE game = head.game AND seq > head.seq ORDER BY seq LIMIT $3
        ) AS later
    ) AS log ON seqs IS NOT NULL
    CROSS JOIN LATERAL (
        SELECT array_agg(seq) AS secret_seqs, array_agg(value) AS secrets
        FROM secrets WHERE game = head.game AND seq > head.seq
    ) AS kept
    LEFT JOIN LATERAL (SELECT * FROM seals WHERE game = head.game LIMIT 1) AS seal ON true
    ORDER BY place
"""


class _NeverCancelling(asyncpg.Connection):  # type: ignore[misc]
    """It gives a statement up by hanging up.

    A commit that is cancelled while it waits for a synchronous standby becomes visible at once,
    and a retry would take it for safely stored. One that is left alone goes on waiting, unseen.
    """

    def _cancel_current_command(self, waiter: asyncio.Future[None], *_: object) -> None:
        waiter.set_result(None)
        asyncio.get_running_loop().call_soon(self.terminate)


class PostgresDatabase(Database):
    _FAILURES = (
        *Database._FAILURES,
        asyncpg.PostgresError,
        asyncpg.InterfaceError,
        asyncpg.InternalClientError,
    )
    _CONFLICTS = asyncpg.IntegrityConstraintViolationError
    _BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
    # It is idle while its reader writes.
    _BEGIN_SNAPSHOT = "SELECT set_config('idle_in_transaction_session_timeout', '0', true)"

    def __init__(self, url: PostgresUrl) -> None:
        self._url = url
        self._writer_seconds: float | None = _STATEMENT_SECONDS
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
            async_creator=lambda: self.connect(self._writer_seconds),
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
        )
        super().__init__(url.name, url.text, readers, writers)

    async def connect(self, statement_seconds: float | None = _STATEMENT_SECONDS) -> Any:
        """Open a bare connection, which is the caller's to close."""
        options = {
            "command_timeout": statement_seconds,
            "connection_class": _NeverCancelling,
            "server_settings": {"application_name": "highcard"},
        }
        *others, last = self._url.attempts()
        for attempt in others:
            with suppress(
                OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched
            ):
                return await self._prepared(await asyncpg.connect(**attempt, **options))
        return await self._prepared(await asyncpg.connect(**last, **options))

    async def exists(self) -> bool:
        return True

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        async with _staying_cancelled(), super().reading() as connection:
            yield connection

    async def is_served(self, writer: WriteConnection) -> bool:
        return bool(await writer.driver.fetchval(_IS_SERVED))

    @asynccontextmanager
    async def migrating(self) -> AsyncIterator[WriteConnection]:
        await self._drop_writer()
        self._writer_seconds = None
        try:
            async with self.writing() as writer:
                await writer.driver.execute(_BEGIN_MIGRATION)
                yield writer
        finally:
            self._writer_seconds = _STATEMENT_SECONDS
            await self._drop_writer()

    def as_bytes(self, column: ColumnElement[Any]) -> ColumnElement[bytes]:
        if isinstance(column.type, LargeBinary):
            return column
        return func.convert_to(column, literal_column("'UTF8'"), type_=LargeBinary)

    async def exclude_writers(self, writer: WriteConnection) -> None:
        await writer.driver.execute("LOCK TABLE events IN SHARE ROW EXCLUSIVE MODE")

    async def insert(
        self, writer: WriteConnection, table: Table, rows: Sequence[Sequence[Any]]
    ) -> None:
        if rows:
            dialect = self._writers.dialect
            types = [column.type.compile(dialect).partition(" COLLATE")[0] for column in table.c]
            arrays = ", ".join(f"${n}::{name}[]" for n, name in enumerate(types, 1))
            statement = f"INSERT INTO {table.name} SELECT * FROM unnest({arrays})"
            await writer.driver.execute(statement, *zip(*rows, strict=True))

    async def append(self, writer: WriteConnection, changes: Sequence[StoredStream]) -> set[str]:
        logs = [change.raw for change in changes]
        rows = [(log.id, *row, row is log.rows[0]) for log in logs for row in log.rows]
        lost = {row[0] for row in await writer.driver.fetch(_APPEND, *zip(*rows, strict=True))}
        beside = RowsBeside.of(change for change in changes if change.raw.id not in lost)
        for name, ids in beside.outdated.items():
            key = schema.metadata.tables[name].c[0].name
            await writer.driver.execute(f"DELETE FROM {name} WHERE {key} = ANY($1::text[])", ids)
        for name, new_rows in beside.rows.items():
            await self.insert(writer, schema.metadata.tables[name], new_rows)
        return lost

    async def commit(self, changes: Sequence[StoredStream]) -> set[str]:
        only_events = not any(game.derived or game.secrets or game.raw.seal for game in changes)
        async with self.writer() if only_events else self.writing() as writer:
            return await self.append(writer, changes)

    def logs(
        self, connection: Connection, heads: Mapping[str, int], most: int = ALL
    ) -> Iterator[StoredStream]:
        wanted = list(heads), list(heads.values()), most
        return map(_game, connection.exec_driver_sql(_LOGS, wanted))

    async def tails(self, heads: Mapping[str, int]) -> list[StoredStream]:
        async with self.writer() as writer:
            rows = await writer.driver.fetch(_LOGS, list(heads), list(heads.values()), ALL)
        return list(map(_game, rows))

    def free_bytes(self) -> None:
        return None

    def _turn_to_write(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def _connect_writer(self) -> WriteConnection:
        writer = await super()._connect_writer()
        await writer.driver.execute(_WAIT_FOR_STANDBY)
        return writer

    async def _prepared(self, connection: Any) -> Any:
        try:
            encoding = connection.get_settings().server_encoding
            if encoding not in ("UTF8", "SQL_ASCII"):
                raise BadInput(f"{self.name} is encoded as {encoding}, and names need UTF8")
            await connection.execute(_SETTINGS)
        except BaseException:
            connection.terminate()
            raise
        return connection


@asynccontextmanager
async def _staying_cancelled() -> AsyncIterator[None]:
    """A cancelled read rolls back. On a dead connection, that error replaces the cancellation."""
    task = asyncio.current_task()
    assert task
    before = task.cancelling()
    try:
        yield
    except Exception:
        if task.cancelling() <= before:
            raise
    if task.cancelling() > before:
        # One that has yet to be delivered is raised here, and so not twice.
        await asyncio.sleep(0)
        raise asyncio.CancelledError


def _game(row: Sequence[Any]) -> StoredStream:
    game_id, seqs, bodies, hashes, key, signature, imported, secret_seqs, secrets = row
    seal = None if key is None else Seal(key, signature)
    raw = RawLog(game_id, list(zip(seqs, bodies, hashes, strict=True)), seal, bool(imported))
    return StoredStream(raw, None, dict(zip(secret_seqs or (), secrets or (), strict=True)))
