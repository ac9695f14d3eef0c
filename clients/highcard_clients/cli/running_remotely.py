"""The work of `run --server`: the server's own bots play, and we watch."""

import asyncio
import sys
from collections.abc import Sequence

from highcard.game.commands import Settings
from highcard.game.names import checked_name
from highcard.rulesets.highcard.strategies import HIGHEST
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.watching import print_live
from highcard_clients.sdk import Client


def run_on_server(
    address: str, settings: Settings, names: Sequence[str], pace: float | None
) -> None:
    bots = [(HIGHEST, checked_name(name)) for name in names]
    if pace is None:
        pace = 1 if sys.stdout.isatty() else 0
    asyncio.run(_run(address, settings, bots, pace))


async def _run(address: str, settings: Settings, bots: list[tuple[str, str]], pace: float) -> None:
    async with Client(address) as client:
        game = await client.create(
            seats=settings.seats,
            packs=int(settings.options["packs"]),
            bots=bots,
            seed=settings.seed,
            shuffle=settings.shuffle,
            pace=pace,
        )
        note(f"game {game}\nwatch it at {client.address.link(game)}")
        await print_live(await client.watch(game))
