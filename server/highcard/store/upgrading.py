"""What a writer does as it opens a database: migrate it, and bring what is derived up to date."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Final

from sqlalchemy import Connection

import highcard
from highcard.errors import HighcardError, StorageFailed
from highcard.store import schema
from highcard.store.ledger_upkeep import adding_to_ledger
from highcard.store.list_projection import LISTS
from highcard.store.players.projection import RATINGS
from highcard.store.projection import Projection, prepare, restart, steps
from highcard.store.projection_states import state_of
from highcard.store.revisions import Contents, contents_of
from highcard.store.store import Store
from highcard.system.stages import Progress, Stage, unwatched

# A writer brings each up to date as it opens, and `db rebuild` starts each over.
PROJECTIONS: Final = (LISTS, RATINGS)


@asynccontextmanager
async def writable(
    store: Store, contents: Contents, progress: Progress, *, adding: bool
) -> AsyncIterator[Store]:
    await bring_up_to_date(store, contents, progress)
    async with AsyncExitStack() as stack:
        if adding:
            await stack.enter_async_context(adding_to_ledger(store))
        yield store


async def bring_up_to_date(store: Store, contents: Contents, progress: Progress) -> None:
    if not contents.tables:
        progress = unwatched
    contents = await migrated(store, contents, progress)
    for projection in await store.database.read(lambda at: _outdated(at, contents)):
        await rebuild(store, projection, progress)


async def rebuild(
    store: Store, projection: Projection, progress: Progress, *, start_over: bool = False
) -> tuple[int, list[str]]:
    """Return how many records were folded in, and the problem with each that was not."""
    await restart(store, projection, start_over=start_over)
    stage, records, problems = Stage(progress, f"Rebuilding the {projection.name}"), 0, list[str]()
    async for step in steps(store, projection):
        records += step.records
        problems += step.problems
        stage.advance(step.records)
    return records, problems


async def migrated(store: Store, contents: Contents, progress: Progress) -> Contents:
    """Run the migrations in one transaction, so that a failure or a kill changes nothing."""
    if contents.revision == schema.REVISION:
        return contents
    database = store.database
    try:
        async with database.migrating() as writer:
            # Another program may have got here first.
            contents = await writer.connection.run_sync(contents_of, database.name)
            if contents.is_older and await database.is_served(writer):
                raise HighcardError(
                    f"a server of an older release is using {database.name}, so nothing was "
                    "changed; stop that server, and run: highcard db upgrade"
                )
            if contents.revision != schema.REVISION:
                progress("Upgrading the database", 0, None)
                await writer.connection.run_sync(create_schema, schema.REVISION)
            return await writer.connection.run_sync(contents_of, database.name)
    except StorageFailed as failure:
        raise HighcardError(f"cannot create or upgrade {database.name}: {failure.cause}") from None


def create_schema(connection: Connection, revision: str) -> None:
    # Alembic takes 110 ms to import, and a database that is up to date has no need of it.
    from alembic import command
    from alembic.config import Config

    package = Path(highcard.__file__).parent
    folder = package / "migrations"
    if not folder.is_dir():
        folder = package.parents[1] / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, revision)
    for projection in PROJECTIONS if revision == schema.REVISION else ():
        prepare(connection, projection)


def _outdated(connection: Connection, contents: Contents) -> list[Projection]:
    def is_ready(projection: Projection) -> bool:
        state = state_of(connection, projection.name)
        has_tables = all(table.name in contents.tables for table in projection.tables)
        is_newest = state and (state.version, state.status) == (projection.version, "ready")
        return bool(is_newest and has_tables)

    return [projection for projection in PROJECTIONS if not is_ready(projection)]
