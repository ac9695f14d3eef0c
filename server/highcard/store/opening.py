"""Opening a database: checking that it is ours, and what becomes of an older one."""

import logging
import sqlite3
import tempfile
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Final

from highcard.errors import BadInput, HighcardError, StorageFailed
from highcard.store import schema
from highcard.store.backends.locating import locate
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.database import Database, NoDatabase
from highcard.store.revisions import Contents, contents_of
from highcard.store.store import Store
from highcard.system.stages import Progress, unwatched

# Not under "highcard", whose log is silent unless a server turns it on.
_log: Final = logging.getLogger("highcard-store")


@asynccontextmanager
async def open_store(
    db: str | Path | None,
    *,
    write: bool = False,
    adding: bool = True,
    create: bool = True,
    progress: Progress = unwatched,
) -> AsyncIterator[Store]:
    """Open a file or a URL, by default the user's own database.

    A reader changes nothing. A writer creates or upgrades the database, and enters what it adds
    in the ledger; with `adding` off, the ledger is left to the caller.
    """
    async with open_as_it_is(db, may_be_new=write and create) as (database, contents):
        if write:
            # A reader starts 40 ms sooner without the ledger and the projections.
            from highcard.store.upgrading import writable

            if contents.is_older:
                _log.warning(
                    "%s is from an older release, and needs upgrading first.", database.name
                )
            async with writable(Store(database), contents, progress, adding=adding) as store:
                yield await store.read_masks()
        elif contents.is_older:
            async with _upgraded_copy(database, contents, progress) as store:
                yield await store.read_masks()
        elif not all(table.name in contents.tables for table in schema.LISTS):
            raise HighcardError(f"{database.name} lacks a derived table; run: highcard db rebuild")
        else:
            yield await Store(database).read_masks()


@asynccontextmanager
async def open_as_it_is(
    db: str | Path | None, *, may_be_new: bool = False
) -> AsyncIterator[tuple[Database, Contents]]:
    async with aclosing(locate(db)) as database:
        contents = await _look_at(database)
        if not (contents.tables or may_be_new):
            raise NoDatabase(f"there is no database at {database.name}")
        yield database, contents


@asynccontextmanager
async def _upgraded_copy(
    database: Database, contents: Contents, progress: Progress
) -> AsyncIterator[Store]:
    from highcard.store.upgrading import bring_up_to_date

    is_older = f"{database.name} is from an older release"
    if not isinstance(database, SqliteDatabase):
        raise HighcardError(f"{is_older}; stop its servers, and run: highcard db upgrade")
    _log.warning("%s, so a copy is read. `highcard db upgrade` upgrades it for good.", is_older)
    with tempfile.TemporaryDirectory(prefix="highcard-") as folder:
        await database.copy_into(Path(folder, "games.db"))
        async with aclosing(SqliteDatabase(Path(folder, "games.db"), database.name)) as copy:
            store = Store(copy)
            await bring_up_to_date(store, contents, progress)
            store.lacks_ledger = "ledger" not in contents.tables
            yield await store.read_masks()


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
