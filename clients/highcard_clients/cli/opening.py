"""From a command's flags to the source that it reads: a database, a server or a file.

Each kind is imported only when it is used, since a database's and a server's take long to load.
"""

import asyncio
import os.path
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from highcard.errors import BadInput
from highcard.services.source import Library, Signed, Source, View
from highcard.streams.archive import MAX_ARCHIVE_BYTES
from highcard.streams.finding import is_link, pasted
from highcard.streams.stream import is_game_id
from highcard.system.reading import STANDARD_INPUT
from highcard_clients.cli.options import database_of, server_instead_of_database
from highcard_clients.cli.output import note

T = TypeVar("T")


class Place(NamedTuple):
    db: str | None
    server: str | None
    max_bytes: int = MAX_ARCHIVE_BYTES
    key_file: Path | None = None

    @asynccontextmanager
    async def library(self, named: str = "") -> AsyncIterator[Library]:
        """Open the database or the server. If what the user `named` is a link, that says which."""
        if is_link(named) and self.db:
            raise BadInput("a link names a server; give the id to read it from --db")
        if address := named if is_link(named) else server_instead_of_database(self.db, self.server):
            from highcard_clients.sdk.client import Client
            from highcard_clients.sdk.source import ServerSource

            async with Client(address) as client:
                yield ServerSource(client)
        else:
            from highcard.services.database_source import open_database

            async with open_database(database_of(self.db), self.key_file) as database:
                yield database

    @asynccontextmanager
    async def source(self, *names: str) -> AsyncIterator[Source]:
        """The same, unless the names are those of files."""
        if len(names) > 1 or (names and is_file(names[0])):
            from highcard.services.file_source import FileSource

            with FileSource(names, self.max_bytes) as files:
                yield files
        else:
            async with self.library(*names) as library:
                yield library

    async def public_key(self) -> Signed:
        """This machine has a key even when it has no database."""
        if address := server_instead_of_database(self.db, self.server):
            from highcard_clients.sdk.client import Client

            async with Client(address) as client:
                return Signed(f"{await client.key()}\n")
        from highcard.services.database_source import key_warning
        from highcard.system.keyfile import key_path, load_signer

        is_new = not (path := key_path(self.key_file)).exists()
        signer = load_signer(self.key_file)
        if is_new:
            note(f"There was no signing key, so a new one was made: {path}")
        warning = await key_warning(database_of(self.db), signer)
        return Signed(f"{signer.public_key}\n", [warning] if warning else [])

    def ask(self, question: Callable[[Library], Awaitable[T]], named: str = "") -> T:
        async def answer() -> T:
            async with self.library(named) as library:
                return await question(library)

        return asyncio.run(answer())

    def view(self, game: str) -> View:
        async def read() -> View:
            async with self.source(game) as source:
                return await source.view(await source.find(game))

        return asyncio.run(read())


def is_file(game: str) -> bool:
    """An id or `last` is never a file, so that no file can stand in for the game it names."""
    if game == "last" or is_game_id(game) or is_link(game):
        return False
    # Unlike pathlib's, this test does not raise for a name that is too long.
    if game == STANDARD_INPUT or os.path.exists(game):  # noqa: PTH110
        return True
    return bool(re.search(r"[./\\]", game)) and not is_game_id(pasted(game))


def note_other_rulesets(names: Sequence[str], asked: str | None, *, found_any: bool) -> None:
    """Whoever named a ruleset, and got its games, needs no word about the others."""
    if names and not (asked and found_any):
        note(f"Left out: games of {', '.join(names)}. Give --ruleset NAME, or --ruleset any.")


def note_origin(view: View) -> None:
    if view.imported_from:
        note(f"game {view.game_id} was imported; it is signed by {view.imported_from}")
    if view.withdrawn:
        note(f"game {view.game_id} is {view.withdrawn} on its server; this is the mirror's copy")
