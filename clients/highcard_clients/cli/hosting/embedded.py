"""A server inside another command."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Final

from highcard.live.app import Server, running_server
from highcard.rulesets.catalog import BUILT_IN, Catalog
from highcard.store.backends.sqlite import AlreadyServed
from highcard.system.home import data_folder
from highcard_clients.cli.hosting.serving import WEB_FOLDER

_SPARE_DATABASES: Final = 8


def with_spares(db: str | None) -> list[str | None]:
    """Return a database and then spares, since one SQLite file takes one server at a time."""
    return [db, *(str(data_folder() / f"spare-{n + 1}.db") for n in range(_SPARE_DATABASES))]


@asynccontextmanager
async def embedded_server(
    databases: list[str | None], port: int = 0, exhibitions: int = 0, rulesets: Catalog = BUILT_IN
) -> AsyncIterator[tuple[Server, str | None]]:
    """Serve the first database that is free, and yield the server and that database."""
    async with AsyncExitStack() as stack:
        for db in databases:
            starting = running_server(
                db, port=port, web_folder=WEB_FOLDER, rulesets=rulesets, exhibitions=exhibitions
            )
            try:
                server = await stack.enter_async_context(starting)
            except AlreadyServed:
                if db == databases[-1]:
                    raise
            else:
                yield server, db
                return
