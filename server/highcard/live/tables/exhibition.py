"""Tables of the server's own bots, kept running so that there is always something to watch."""

import asyncio
import random
from collections import Counter
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from highcard.errors import Refusal
from highcard.game.commands import CLASSIC, Join, OptionValue, Settings
from highcard.live.tables.registry import Registry
from highcard.live.tables.table import Table
from highcard.live.tables.tables import Tables
from highcard.protocol.summary import SeatSummary, Summary, summarize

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
_NAMES: Final = (*(bot.name for bot in _BOTS), "Avocet", "Curlew")
# The seats and packs of a classic table.
_SHAPES: Final = ((2, 1), (2, 1), (3, 1), (4, 2), (6, 2))
_PACE_MS: Final = 2000


async def keep_exhibitions(tables: Tables, registry: Registry, wanted: int) -> None:
    while True:
        for _ in range(sum(map(_is_running_exhibition, registry.unfinished)), wanted):
            settings, bots = _next_table(registry)
            # A full server or a failing database has been logged; the next pass tries again.
            with suppress(Refusal):
                await tables.create(settings, bots)
        await asyncio.sleep(1)


def _next_table(registry: Registry) -> tuple[Settings, list[Join]]:
    """Choose one of the rulesets that are shown least, and first of all the classic game."""
    running = filter(_is_running_exhibition, registry.unfinished)
    shown = Counter(table.ruleset.name for table in running)
    least = min(registry.rulesets, key=lambda one: shown[one.name] + random.random())
    ruleset = least if shown else registry.rulesets.named(CLASSIC)
    seats, options = ruleset.usual_seats, dict[str, OptionValue]()
    if ruleset.name == CLASSIC:
        seats, options["packs"] = random.choice(_SHAPES) if shown else _SHAPES[0]
        bots = random.sample(_BOTS, seats)
    else:
        names = random.sample(_NAMES, seats)
        bots = [Join(name, ruleset.usual_strategy) for name in names]
    table = Settings(ruleset=ruleset.name, options=options, seats=seats, bots=seats)
    return replace(table, pace_ms=_PACE_MS), bots


def is_exhibition(game: Summary) -> bool:
    """Told from its settings, so that those which a restart took up again count too."""
    return (
        game.pace == _PACE_MS / 1000
        and not (game.unlisted or game.imported)
        and len(game.players) == game.seats
        and all(_is_exhibition_bot(game, player) for player in game.players)
    )


def _is_exhibition_bot(game: Summary, player: SeatSummary) -> bool:
    if game.ruleset == CLASSIC:
        return Join(player.name, player.bot) in _BOTS
    return player.bot is not None and player.name in _NAMES


def _is_running_exhibition(table: Table) -> bool:
    created = table.log.state.created
    # The cheap test first: this is asked of every table each second.
    return created.bots == created.seats and is_exhibition(summarize(table.log))
