"""What a writer does as it opens a database: migrate it, and bring what is derived up to date."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from sqlalchemy import Connection

import highcard
from highcard.errors import HighcardError, StorageFailed
from highcard.store import schema
from highcard.store.ledger.upkeep import adding_to_ledger
from highcard.store.projections.projection import Projection, prepare, restart, steps
from highcard.store.projections.registry import PROJECTIONS
from highcard.store.projections.states import state_of
from highcard.store.revisions import Contents, contents_of
from highcard.store.store import Store
from highcard.system.progress import progress_bar


@asynccontextmanager
async def writable(store: Store, contents: Contents, *, adding: bool) -> AsyncIterator[Store]:
    had_games = contents.revision is not None
    is_older = had_games and contents.revision != schema.REVISION
    contents = await migrated(store, contents)
    for projection in await store.database.read(lambda at: _outdated(at, contents)):
        await restart(store, projection)
        with progress_bar(f"Rebuilding the {projection.title}", None, wanted=had_games) as bar:
            async for step in steps(store, projection):
                bar.advance(step.records)
    async with AsyncExitStack() as stack:
        if adding:
            games = await store.count() if is_older else None
            with progress_bar("Entering games in the ledger", games, wanted=is_older) as bar:
                await stack.enter_async_context(adding_to_ledger(store, bar.advance))
        yield store


async def migrated(store: Store, contents: Contents) -> Contents:
    if contents.revision == schema.REVISION:
        return contents
    with progress_bar("Upgrading the database", None, wanted=bool(contents.revision)):
        return await _migrate(store)


def run_migrations(connection: Connection, revision: str) -> None:
    # Alembic takes long to import, and a database that is up to date has no need of it.
    from alembic import command
    from alembic.config import Config

    package = Path(highcard.__file__).parent
    folder = package / "migrations"
    if not folder.is_dir():
        folder = package.parents[1] / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, revision)


def _outdated(connection: Connection, contents: Contents) -> list[Projection]:
    def is_ready(projection: Projection) -> bool:
        state = state_of(connection, projection.name)
        has_tables = all(table.name in contents.tables for table in projection.tables)
        is_current = state and (state.version, state.status) == (projection.version, "ready")
        return bool(is_current and has_tables and not contents.lacks_a_list_table)

    return [projection for projection in PROJECTIONS if not is_ready(projection)]


async def _migrate(store: Store) -> Contents:
    """Run the migrations in one transaction, so that a failure or a kill changes nothing."""
    name = store.database.name

    def upgrade(connection: Connection) -> Contents:
        # Another program may have got here first.
        if contents_of(connection, name).revision != schema.REVISION:
            run_migrations(connection, schema.REVISION)
            for projection in PROJECTIONS:
                prepare(connection, projection)
        return contents_of(connection, name)

    try:
        async with store.database.migrating() as writer:
            return await writer.connection.run_sync(upgrade)
    except StorageFailed as failure:
        raise HighcardError(f"cannot create or upgrade {name}: {failure.cause}") from None
