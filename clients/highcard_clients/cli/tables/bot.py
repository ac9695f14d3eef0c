"""`highcard bot`, at a table or in a tournament."""

from functools import partial

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC
from highcard.game.state import Game
from highcard.game.strategies import AnyStrategy
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.connect import connect
from highcard_clients.cli.tables.finding import to_join
from highcard_clients.cli.tables.following import follow, say_where, tell_checks
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.own_bots import bot_name, strategy_for
from highcard_clients.cli.tables.plain_tournament import narrated
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
from highcard_clients.cli.tables.tasks import alongside
from highcard_clients.new_table import NewTable, is_own_strategy
from highcard_clients.sdk import Client, Seat
from highcard_clients.sdk.address import locate


async def seat_bot(
    game: str, spec: str | None, name: str | None, flag: RulesetFlag, server: str | None
) -> None:
    # A function of the user's own reads one game's view, so it is never seated at another.
    is_own = bool(spec and is_own_strategy(spec))
    own = strategy_for(spec, flag, flag.name or CLASSIC) if is_own else None
    playable = flag.name or (CLASSIC if is_own else None)
    address, wanted = locate(game, server)
    async with Client(address, ruleset_files=flag.files) as client:
        found = await to_join(client, wanted, playable)
        played = await found.ruleset(client)
        if playable not in (None, played):
            hint = "" if flag.name else f"; if the function is for it, add --ruleset {played}"
            raise Refusal("wrong_ruleset", f"this table plays {played}, not {playable}{hint}")
        spec, strategy = own or strategy_for(spec, flag, played)
        name, numbered = (bot_name(spec), True) if name is None else (name.strip(), False)
        if not found.is_tournament:
            seat = await client.join(found.id, name, numbered=numbered, ruleset=played)
            await _play(client, seat, strategy)
            return
        entry = await client.tournaments.enter(found.id, name, numbered=numbered, ruleset=played)
        async with narrated(client, entry):
            async for seat in entry.games():
                await _play(client, seat, strategy)


async def play_the_servers_bots(
    new: NewTable, spec: str | None, name: str | None, flag: RulesetFlag, server: str | None
) -> None:
    spec, strategy = strategy_for(spec, flag, new.ruleset)
    async with connect(None, server, None, flag, solo=True) as connected:
        client = connected.client
        seat = await new.open(client, bot_name(spec) if name is None else name.strip())
        await _play(client, seat, strategy)
        note(f"To replay it: {connected.command('replay', seat.id)}")
        note(f"To audit it: {connected.command('audit', seat.id, *flag.file_flags)}")


async def _play(client: Client, seat: Seat[Game], strategy: AnyStrategy) -> None:
    say_where(client, seat)
    await tell_checks(await follow(client, seat, partial(_play_aloud, strategy)))


async def _play_aloud(strategy: AnyStrategy, seat: Seat[Game]) -> None:
    narrator = Narrator(seat)
    async with alongside(narrator.follow()):
        await seat.play_with(strategy)
    narrator.catch_up()
