"""Tables of the server's own bots, kept running so that there is always something to watch."""

import asyncio
import random
from contextlib import suppress
from typing import Final

from highcard.errors import Refusal
from highcard.game.commands import Join, Settings
from highcard.live.tables.registry import Registry
from highcard.live.tables.table import Table
from highcard.live.tables.tables import Tables
from highcard.protocol.summary import Summary, summarize

_BOTS: Final = (
    Join("Heron", "counter"),
    Join("Magpie", "counter"),
    Join("Osprey", "counter"),
    Join("Falcon", "highest"),
    Join("Kestrel", "highest"),
    Join("Puffin", "random"),
    Join("Starling", "random"),
    Join("Wren", "lowest"),
)
# Seats and packs. The first table is always the classic game.
_SHAPES: Final = ((2, 1), (2, 1), (3, 1), (4, 2), (6, 2))
_PACE_MS: Final = 2000


async def keep_exhibitions(tables: Tables, registry: Registry, wanted: int) -> None:
    while True:
        for running in range(sum(map(_is_running_exhibition, registry.unfinished)), wanted):
            seats, packs = random.choice(_SHAPES) if running else _SHAPES[0]
            settings = Settings(seats=seats, options={"packs": packs}, bots=seats, pace_ms=_PACE_MS)
            # A full server or a failing database has been logged; the next pass tries again.
            with suppress(Refusal):
                await tables.create(settings, random.sample(_BOTS, seats))
        await asyncio.sleep(1)


def is_exhibition(game: Summary) -> bool:
    """Told from its settings, so that those which a restart took up again count too."""
    return (
        game.pace == _PACE_MS / 1000
        and not (game.unlisted or game.imported)
        and len(game.players) == game.seats
        and all(Join(player.name, player.bot) in _BOTS for player in game.players)
    )


def _is_running_exhibition(table: Table) -> bool:
    created = table.log.state.created
    # The cheap test first: this is asked of every table each second.
    return created.bots == created.seats and is_exhibition(summarize(table.log))
