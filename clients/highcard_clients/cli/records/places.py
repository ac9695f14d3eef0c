"""From GAME and the flags to where the game is: a file, a database or a server."""

import os.path
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from highcard.errors import BadInput
from highcard.record.archive import MAX_ARCHIVE_BYTES
from highcard.record.recorder import is_game_id
from highcard.system.reading import STANDARD_INPUT
from highcard.text.finding import pasted
from highcard_clients.cli.options import database_of, server_instead_of_database
from highcard_clients.cli.records.files import Archive, read_file
from highcard_clients.cli.records.source import Library, Source, View


class Place(NamedTuple):
    """Each kind of source is imported only when it is used, since some take long to load."""

    db: str | None
    server: str | None
    max_bytes: int = MAX_ARCHIVE_BYTES

    @asynccontextmanager
    async def library(self) -> AsyncIterator[Library]:
        if address := server_instead_of_database(self.db, self.server):
            from highcard_clients.cli.records.on_server import OnServer
            from highcard_clients.sdk.client import Client

            async with Client(address) as client:
                yield OnServer(client)
        else:
            from highcard.store.opening import open_store
            from highcard_clients.cli.records.in_database import InDatabase

            db = database_of(self.db)
            async with open_store(db) as store:
                yield InDatabase(store, db)

    @asynccontextmanager
    async def source_of(self, game: str) -> AsyncIterator[Source]:
        if link := _link(game):
            if self.db:
                raise BadInput("a link names a server; give the game's id to read it from --db")
            async with Place(None, link).library() as server:
                yield server
        elif _is_file(game):
            yield read_file(game, self.max_bytes, Archive)
        else:
            async with self.library() as library:
                yield library

    async def view(self, game: str) -> View:
        async with self.source_of(game) as source:
            return await source.view(await source.find(game))


def linked_turn(game: str) -> int | None:
    """Return the turn that a link from the browser points at."""
    if not (link := _link(game)):
        return None
    from highcard_clients.sdk.address import Address

    return Address.parse(link).turn


def _link(game: str) -> str | None:
    if ":" not in game:
        return None
    from highcard_clients.sdk.address import is_link

    return link if is_link(link := pasted(game)) else None


def _is_file(game: str) -> bool:
    """An id or `last` is never a file, so that no file can stand in for the game it names."""
    if game == "last" or is_game_id(game):
        return False
    # Unlike pathlib's, this test does not raise for a name that is too long.
    return game == STANDARD_INPUT or bool(re.search(r"[./\\]", game)) or os.path.isfile(game)  # noqa: PTH113
