"""Where a game is played: on a server that is running, or else on one inside the program."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace

from highcard.errors import BadInput
from highcard.streams.finding import is_link
from highcard.system.shell import command_line
from highcard_clients.cli.output import command_on
from highcard_clients.cli.tables.finding import is_running, own_game
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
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
    game: str | None, server: str | None, db: str | None, flag: RulesetFlag, *, solo: bool
) -> AsyncIterator[Connected]:
    address, wanted = locate(game or "", server)
    is_named = bool(server) or is_link(game or "")
    if db and (is_named or not (game or solo)):
        raise BadInput("--db is for a game against bots alone: give --bot, or that game's id")
    ours = own_game(address, wanted)
    wanted_game = None if game is None else ours or wanted
    may_embed = not is_named and (ours or (solo and (not flag.name or flag.code_of(flag.name))))
    async with AsyncExitStack() as stack:
        client, absence = None, None
        try:
            if not db:
                client = await stack.enter_async_context(Client(address, ruleset_files=flag.files))
        except Unreachable as error:
            hint = "Start one with `highcard serve`, or try `highcard play --bot counter`"
            absence = error if is_named else Unreachable(f"{error}. {hint}")
        if client and not (may_embed and await _lacks_the_file(client, flag)):
            if wanted == "last" and not (ours and await is_running(client, ours)):
                wanted_game = wanted
            yield Connected(client, wanted_game)
            return
        if absence and not may_embed:
            raise absence

        # These bring in the whole server.
        from highcard_clients.cli.hosting.embedded import embedded_server
        from highcard_clients.cli.tables.own_databases import own_databases

        if not (databases := await own_databases(address, ours, db, flag)):
            raise absence or BadInput(f"the server at {address} has no ruleset {flag.name}")
        serving = embedded_server(databases, rulesets=flag.catalog)
        embedded, db = await stack.enter_async_context(serving)
        stand_in = replace(Address.parse(embedded.url), stands_in_for=address)
        client = await stack.enter_async_context(Client(stand_in, ruleset_files=flag.files))
        yield Connected(client, wanted_game, db)


async def _lacks_the_file(client: Client, flag: RulesetFlag) -> bool:
    return bool(flag.files) and all(one.name != flag.name for one in await client.rulesets())
