"""The work of `tournament show` and `tournament list`, on a server or in a database."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Protocol

import msgspec

from highcard.errors import BadInput
from highcard.protocol.messages import MAX_PAGE
from highcard.protocol.summary import StatusFilter
from highcard.streams.finding import pasted
from highcard.tournaments.view import TournamentSummary, TournamentView
from highcard_clients.cli.options import database_of, server_instead_of_database
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.tournaments.tables import list_text, tournament_text
from highcard_clients.sdk.address import is_link


class _Page(Protocol):
    @property
    def tournaments(self) -> Sequence[TournamentSummary]: ...

    @property
    def cursor(self) -> str | None: ...


class _Source(Protocol):
    async def find(self, tournament: str) -> str: ...

    async def view(self, tournament: str) -> TournamentView: ...

    async def list(
        self, *, status: StatusFilter | None, limit: int, cursor: str | None
    ) -> _Page: ...


def show(text: str, db: str | None, server: str | None, *, as_json: bool) -> None:
    if is_link(pasted(text)):
        if db:
            raise BadInput("a link names a server; give the tournament's id to read it from --db")
        server = pasted(text)

    async def fetch() -> TournamentView:
        async with _source(db, server) as source:
            return await source.view(await source.find(text))

    view = asyncio.run(fetch())
    if as_json:
        print_json_lines([msgspec.json.encode(view)])
    else:
        result(tournament_text(view))


def list_all(
    status: StatusFilter | None, limit: int, db: str | None, server: str | None, *, as_json: bool
) -> None:
    async def fetch() -> tuple[list[TournamentSummary], str | None]:
        found: list[TournamentSummary] = []
        cursor = None
        async with _source(db, server) as source:
            while True:
                size = min(limit - len(found), MAX_PAGE) if limit else MAX_PAGE
                page = await source.list(status=status, limit=size, cursor=cursor)
                found, cursor = [*found, *page.tournaments], page.cursor
                if cursor is None or 0 < limit <= len(found):
                    return found, cursor

    found, cursor = asyncio.run(fetch())
    if as_json:
        print_json_lines([msgspec.json.encode({"tournaments": found, "cursor": cursor})])
    elif found:
        result(list_text(found))
    if cursor:
        note(f"These are the newest {len(found)}; --limit 0 lists them all.")
    elif not found:
        note("No tournament matches." if status else "There are no tournaments yet.")


@asynccontextmanager
async def _source(db: str | None, server: str | None) -> AsyncIterator[_Source]:
    """Each kind is imported only when it is used, since both take long to load."""
    if address := server_instead_of_database(db, server):
        from highcard_clients.sdk.client import Client

        async with Client(address) as client:
            yield client.tournaments
    else:
        from highcard.store.opening import open_store
        from highcard_clients.cli.tournaments.in_database import StoredTournaments

        async with open_store(database_of(db)) as store:
            yield StoredTournaments(store)
