"""From GAME and the flags to where the game is: a file, a database or a server."""

import os.path
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple, TypeVar

from highcard.errors import BadInput, Refusal, Withdrawn
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.finding import pasted
from highcard.streams.recorder import is_game_id
from highcard.system.reading import STANDARD_INPUT
from highcard_clients.cli.options import database_of, server_instead_of_database
from highcard_clients.cli.records.one_archive import read_archive
from highcard_clients.cli.records.source import Library, View

T = TypeVar("T")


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

    def of(self, game: str) -> "Place":
        """Return where to look for a game that is not a file. A link names its own server."""
        link = _link(game)
        if link and self.db:
            raise BadInput("a link names a server; give the game's id to read it from --db")
        return Place(None, link) if link else self

    async def view(self, game: str) -> View:
        if is_file(game):
            return read_archive(game, self.max_bytes).view()
        async with self.of(game).library() as library:
            return await library.view(await library.find(game))


async def game_or_tournament(
    text: str, game: Callable[[], Awaitable[T]], tournament: Callable[[], Awaitable[T]]
) -> T:
    """Their ids look alike, so where there is no such game, try a tournament."""
    if "/tournaments/" in text:
        return await tournament()
    try:
        return await game()
    except Refusal as refusal:
        if refusal.code != "unknown_game" or isinstance(refusal, Withdrawn) or "/games/" in text:
            raise
        no_game = refusal
    from highcard_clients.sdk.errors import ServerTooOld

    try:
        return await tournament()
    except ServerTooOld:
        raise no_game from None
    except Refusal as refusal:
        is_unknown = refusal.code == "unknown_game" and not isinstance(refusal, Withdrawn)
        raise no_game if is_unknown else refusal from None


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


def is_file(game: str) -> bool:
    """An id or `last` is never a file, so that no file can stand in for the game it names."""
    if game == "last" or is_game_id(game) or _link(game):
        return False
    # Unlike pathlib's, this test does not raise for a name that is too long.
    if game == STANDARD_INPUT or os.path.exists(game):  # noqa: PTH110
        return True
    return bool(re.search(r"[./\\]", game)) and not is_game_id(pasted(game))
