"""Where `highcard play` plays: on a server that is running, or else on one of its own."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace

from highcard.errors import BadInput
from highcard.streams.finding import is_link
from highcard.system.shell import command_line
from highcard_clients.cli.output import command_on
from highcard_clients.cli.tables.finding import is_running, own_game
from highcard_clients.sdk import Client, Unreachable
from highcard_clients.sdk.address import Address, locate


@dataclass(frozen=True)
class Connected:
    client: Client
    # GAME, with a link reduced to its id.
    game: str | None
    # The database of an embedded server, unless it is the usual one.
    db: str | None = None

    def command(self, verb: str, game: str, *flags: str) -> str:
        """Return a command that reaches the game after this program has ended."""
        if not self.client.address.stands_in_for:
            return command_line("highcard", verb, self.client.address.link(game), *flags)
        return command_on(self.db, verb, game, *flags)


@asynccontextmanager
async def connect(
    game: str | None, server: str | None, db: str | None, *, solo: bool
) -> AsyncIterator[Connected]:
    address, wanted = locate(game or "", server)
    is_named = bool(server) or is_link(game or "")
    if db and (is_named or not (game or solo)):
        raise BadInput("--db is for a game against bots alone: give --bot, or that game's id")
    ours = own_game(address, wanted)
    wanted_game = None if game is None else ours or wanted
    async with AsyncExitStack() as stack:
        databases: list[str | None] = [db]
        try:
            client = None if db else await stack.enter_async_context(Client(address))
        except Unreachable as error:
            if is_named:
                raise
            client, databases = None, await _fallback(address, ours, solo=solo)
            if not databases:
                hint = "Start one with `highcard serve`, or try `highcard play --bot counter`"
                raise Unreachable(f"{error}. {hint}") from None
        if client:
            if wanted == "last" and not (ours and await is_running(client, ours)):
                wanted_game = wanted
            yield Connected(client, wanted_game)
            return

        from highcard_clients.cli.hosting.embedded import embedded_server

        embedded, db = await stack.enter_async_context(embedded_server(databases))
        stand_in = replace(Address.parse(embedded.url), stands_in_for=address)
        yield Connected(await stack.enter_async_context(Client(stand_in)), wanted_game, db)


async def _fallback(address: Address, ours: str | None, *, solo: bool) -> list[str | None]:
    if not (solo or ours):
        return []

    from highcard_clients.cli.tables.own_databases import own_databases

    return await own_databases(address, ours)
