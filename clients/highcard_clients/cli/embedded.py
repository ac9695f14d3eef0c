"""A server inside `highcard play`, for a game against bots when no other is running."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Final

from highcard.errors import UnknownGame
from highcard.live.server import running_server
from highcard.store.database import NoDatabase
from highcard.store.home import data_folder
from highcard.store.opening import open_store
from highcard.store.sqlite import AlreadyServed
from highcard_clients.cli.options import database_of

_SPARE_DATABASES: Final = 8


def usual_databases() -> list[str | None]:
    """The user's database, then spares: one SQLite file takes one server at a time."""
    spares = [str(data_folder() / f"spare-{n + 1}.db") for n in range(_SPARE_DATABASES)]
    return [database_of(None), *spares]


async def holding_solo_game(game: str, databases: list[str | None]) -> list[str | None]:
    """Other people's games are left alone: their server may be about to come back."""
    for db in databases:
        with suppress(NoDatabase, UnknownGame):
            async with open_store(db) as store:
                created = (await store.log(game)).game.created
                if created.bots == created.seats - 1:
                    return [db]
    return []


@asynccontextmanager
async def embedded_server(databases: list[str | None]) -> AsyncIterator[tuple[str, str | None]]:
    """Serve the first database that is free, and yield the address and that database."""
    async with AsyncExitStack() as stack:
        for db in databases:
            try:
                server = await stack.enter_async_context(running_server(db, port=0))
            except AlreadyServed:
                if db == databases[-1]:
                    raise
            else:
                yield server.url, db
                return
