"""Where `highcard play` plays: on a server that is running, or else on one of its own."""

import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from highcard.errors import BadInput, Refusal
from highcard_clients.sdk import Client, Unreachable, saved_seats
from highcard_clients.sdk.address import Address, is_link, locate


@dataclass(frozen=True)
class Venue:
    client: Client
    # GAME, with a link reduced to its id.
    game: str | None
    is_embedded: bool = False
    db: str | None = None

    def command(self, verb: str, game: str) -> str:
        """Return a command that reaches the game after this program has ended."""
        if not self.is_embedded:
            return f"highcard {verb} {self.client.address.link(game)}"
        # A URL may hold a password.
        db = "URL" if self.db and "://" in self.db else self.db
        return f"highcard {verb} {game}" + (f" --db {shlex.quote(db)}" if db else "")


@asynccontextmanager
async def venue(
    game: str | None, server: str | None, db: str | None, *, solo: bool
) -> AsyncIterator[Venue]:
    address, wanted = locate(game or "", server)
    is_named = bool(server) or is_link(game or "")
    if db and (is_named or not (game or solo)):
        raise BadInput("--db is for a game against bots alone: give --bot, or that game's id")
    remembered = _remembered(address, wanted)
    wanted_game = None if game is None else remembered or wanted
    async with AsyncExitStack() as stack:
        databases: list[str | None] = [db]
        try:
            client = None if db else await stack.enter_async_context(Client(address))
        except Unreachable as error:
            if is_named:
                raise
            client, databases = None, await _fallback(remembered, solo=solo)
            if not databases:
                hint = "Start one with `highcard serve`, or try `highcard play --bot counter`"
                raise Unreachable(f"{error}. {hint}") from None
        if client:
            if wanted == "last" and not (remembered and await _is_running(client, remembered)):
                wanted_game = wanted
            yield Venue(client, wanted_game)
            return

        from highcard_clients.cli.hosting.embedded import embedded_server

        embedded, db = await stack.enter_async_context(embedded_server(databases))
        client = await stack.enter_async_context(Client(embedded.url))
        yield Venue(client, wanted_game, is_embedded=True, db=db)


async def table_to_join(client: Client, game: str) -> str:
    """Resolve GAME for someone who wants a seat, to whom the newest game may be of no use."""
    if game == "last":
        for waiting in (await client.games(status="waiting", limit=1)).games:
            return waiting.id
        if (ours := _remembered(client.address, game)) and await _is_running(client, ours):
            return ours
    return (await client.find(game, last="created")).id


def _remembered(address: Address, game: str) -> str | None:
    """A player's own seats come first, and unlisted ones can be found in no other way."""
    ours = [ticket.game for ticket in saved_seats.remembered(address)]
    if game == "last":
        return ours[0] if ours else None
    found = {one for one in ours if game and one.startswith(game.lower())}
    return found.pop() if len(found) == 1 else None


async def _is_running(client: Client, game: str) -> bool:
    try:
        return (await client.get(game)).ended_at is None
    except Refusal:
        return False


async def _fallback(remembered: str | None, *, solo: bool) -> list[str | None]:
    if not (solo or remembered):
        return []

    from highcard_clients.cli.tables.own_databases import own_databases

    return await own_databases(remembered)
