"""`highcard bot`, at a table or in a tournament."""

from functools import partial

from highcard.rulesets.highcard.seat_view import Strategy
from highcard.services.strategies import load_strategy
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.finding import to_join
from highcard_clients.cli.tables.following import follow, say_where, tell_checks
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.own_bots import bot_name
from highcard_clients.cli.tables.plain_tournament import narrated
from highcard_clients.cli.tables.tasks import alongside
from highcard_clients.sdk import Client, Seat
from highcard_clients.sdk.address import locate


async def seat_bot(game: str, spec: str, name: str | None, server: str | None) -> None:
    strategy = load_strategy(spec, note)
    address, wanted = locate(game, server)
    name, numbered = (bot_name(spec), True) if name is None else (name.strip(), False)
    async with Client(address) as client:
        found = await to_join(client, wanted)
        if not found.is_tournament:
            await _play(client, await client.join(found.id, name, numbered=numbered), strategy)
            return
        entry = await client.tournaments.enter(found.id, name, numbered=numbered)
        async with narrated(client, entry):
            async for seat in entry.games():
                await _play(client, seat, strategy)


async def _play(client: Client, seat: Seat, strategy: Strategy) -> None:
    say_where(client, seat)
    await tell_checks(await follow(client, seat, partial(_play_aloud, strategy)))


async def _play_aloud(strategy: Strategy, seat: Seat) -> None:
    narrator = Narrator(seat)
    async with alongside(narrator.follow()):
        await seat.play_with(strategy)
    narrator.catch_up()
