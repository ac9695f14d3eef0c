"""Finding a database, checking that it is ours, and migrating it."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect, make_url, text
from sqlalchemy.exc import ArgumentError

import highcard
from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.store import schema
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.database import Database, NoDatabase
from highcard.store.store import Store
from highcard.system.home import data_folder


@asynccontextmanager
async def open_store(
    db: str | Path | None, *, write: bool = False, rebuilding: bool = False
) -> AsyncIterator[Store]:
    """Open a file or a URL, by default the user's own database. Only writers create one."""
    database = locate(db)
    try:
        revision, tables = await _look_at(database)
        if not tables and not write:
            raise NoDatabase(f"there is no database at {database.name}")
        if tables and not rebuilding and not tables >= {table.name for table in schema.DERIVED}:
            raise HighcardError(f"{database.name} lacks a derived table; run: highcard db rebuild")
        if write and revision != schema.REVISION:
            await _migrate(database)
        yield Store(database, is_current=write or revision == schema.REVISION)
    finally:
        await database.close()


def locate(db: str | Path | None) -> Database:
    if db is None:
        return SqliteDatabase(data_folder() / "games.db")
    if isinstance(db, Path) or ":/" not in db[2:]:
        return _sqlite(str(db))
    # These messages never quote the URL: in a malformed one, any part may be the password.
    try:
        url = make_url(db)
    except (ArgumentError, ValueError):
        raise BadInput("the database URL cannot be read") from None
    backend = url.get_backend_name()
    if backend == "sqlite":
        return _sqlite(url.database or "")
    if backend not in ("postgresql", "postgres"):
        raise BadInput(f"Highcard stores games in SQLite or PostgreSQL, not {backend}")
    if "@" in f"{url.host}{url.database}":
        raise BadInput("the database URL has a second @; in a password, write it as %40")
    try:
        from highcard.store.backends.postgres import PostgresDatabase
    except ModuleNotFoundError:
        raise BadInput(
            "PostgreSQL needs Highcard's `postgres` extra; in the checkout, run: "
            "pip install '.[postgres]' (or: pip install asyncpg)"
        ) from None
    return PostgresDatabase(url)


def _sqlite(path: str) -> Database:
    if path in ("", ":memory:"):
        raise BadInput("every move is written to disk, so the database must be a file")
    return SqliteDatabase(Path(path).expanduser())


async def _look_at(database: Database) -> tuple[str | None, set[str]]:
    """Look without writing, so that what is refused stays untouched."""
    if not database.exists():
        return None, set()
    try:
        async with database.reading() as connection:
            return await connection.run_sync(_checked_tables, database.name)
    except StorageFailed as failure:
        cause = failure.__cause__
        if isinstance(cause, sqlite3.Error) and cause.sqlite_errorname == "SQLITE_NOTADB":
            raise BadInput(f"{database.name} is not a Highcard database") from None
        raise HighcardError(f"cannot open {database.name}: {failure.cause}") from None


def _checked_tables(connection: Connection, name: str) -> tuple[str | None, set[str]]:
    tables = set(inspect(connection).get_table_names())
    if not tables:
        return None, tables
    if not tables >= {"alembic_version", schema.events.name, schema.seals.name}:
        raise BadInput(f"{name} is not a Highcard database: it holds other tables")
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in schema.REVISIONS:
        raise BadInput(
            f"{name} is from a newer release: it has schema {revision!r}, "
            f"and this release knows up to {schema.REVISION!r}; upgrade Highcard"
        )
    return revision, tables


async def _migrate(database: Database) -> None:
    # Alembic takes long to import, and a database that is up to date has no need of it.
    from alembic import command
    from alembic.config import Config

    package = Path(highcard.__file__).parent
    folder = package / "migrations"
    if not folder.is_dir():
        folder = package.parents[1] / "migrations"

    def upgrade(connection: Connection) -> None:
        # Another program may have got here first.
        _, tables = _checked_tables(connection, database.name)
        if tables and connection.dialect.name == "postgresql":
            # Appends take this table first, so none is caught half way and none deadlocks.
            connection.exec_driver_sql("LOCK TABLE events IN ACCESS EXCLUSIVE MODE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(folder).replace("%", "%%"))
        command.upgrade(config, "head")

    try:
        async with database.writing() as writer:
            await database.exclude_writers(writer, migrating=True)
            await writer.connection.run_sync(upgrade)
    except StorageFailed as failure:
        raise HighcardError(f"cannot create or upgrade {database.name}: {failure.cause}") from None
