"""Opening a database: checking that it is ours, and for a writer, bringing it up to date."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.store import schema
from highcard.store.backends.locating import locate
from highcard.store.database import Database, NoDatabase
from highcard.store.revisions import Contents, contents_of
from highcard.store.store import Store


@asynccontextmanager
async def open_store(
    db: str | Path | None, *, write: bool = False, adding: bool = True, create: bool = True
) -> AsyncIterator[Store]:
    """Open a file or a URL, by default the user's own database.

    A reader changes nothing. A writer creates or upgrades the database, and enters what it adds
    in the ledger; with `adding` off, the ledger is left to the caller.
    """
    async with _opened(db, may_be_new=write and create) as (database, contents):
        if write:
            # A reader has no need of the ledger or the projections, which take time to import.
            from highcard.store.upgrading import writable

            async with writable(Store(database), contents, adding=adding) as store:
                yield store
        elif contents.lacks_a_list_table:
            raise HighcardError(f"{database.name} lacks a derived table; run: highcard db rebuild")
        else:
            yield Store(database, is_current=contents.revision == schema.REVISION)


@asynccontextmanager
async def open_to_rebuild(db: str | Path | None) -> AsyncIterator[Store]:
    """Open a database for writing, whatever state its projections are in, and leave them so."""
    from highcard.store.upgrading import migrated

    async with _opened(db, may_be_new=False) as (database, contents):
        store = Store(database)
        await migrated(store, contents)
        yield store


@asynccontextmanager
async def create_as_released(path: Path) -> AsyncIterator[Store]:
    """Give an empty file the schema of release 0.1.0, so that the release can open it."""
    from highcard.store.upgrading import run_migrations

    async with _opened(path, may_be_new=True) as (database, _):
        async with database.migrating() as writer:
            await writer.connection.run_sync(run_migrations, schema.REVISIONS[0])
        yield Store(database, is_current=False)


@asynccontextmanager
async def _opened(
    db: str | Path | None, *, may_be_new: bool
) -> AsyncIterator[tuple[Database, Contents]]:
    database = locate(db)
    try:
        contents = await _look_at(database)
        if not (contents.tables or may_be_new):
            raise NoDatabase(f"there is no database at {database.name}")
        yield database, contents
    finally:
        await database.close()


async def _look_at(database: Database) -> Contents:
    """Look without writing, so that what is refused stays untouched."""
    if not await database.exists():
        return Contents(None, frozenset())
    try:
        return await database.read(partial(contents_of, name=database.name))
    except StorageFailed as failure:
        cause = failure.__cause__
        if isinstance(cause, sqlite3.Error) and cause.sqlite_errorname == "SQLITE_NOTADB":
            raise BadInput(f"{database.name} is not a Highcard database") from None
        raise HighcardError(f"cannot open {database.name}: {failure.cause}") from None
