"""A table that a player asks for, by flags or in the lobby, and walking away from one."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from highcard.errors import BadInput, HighcardError
from highcard.game.limits import MAX_SEATS
from highcard.game.state import Game
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard_clients.sdk import Client, Seat

DEFAULT_CLOCK: Final = 30
_LEAVE_SECONDS: Final = 2


def is_own_strategy(spec: str) -> bool:
    """Whether it names the user's own function, which a server never runs."""
    return ":" in spec


@dataclass(frozen=True)
class NewTable:
    # The server's strategies, and the user's own, which take seats as any player does.
    bots: Sequence[str]
    seats: int
    packs: int
    clock: float
    unlisted: bool

    @classmethod
    def of(
        cls,
        bots: Sequence[str],
        seats: int | None = None,
        packs: int = 1,
        clock: int | None = None,
        unlisted: bool = False,
    ) -> "NewTable":
        for bot in bots:
            if bot not in STRATEGIES and not is_own_strategy(bot):
                raise BadInput(
                    f"there is no bot {bot!r}: name one of {', '.join(STRATEGIES)}, "
                    "or your own as file.py:function"
                )
        seats = seats or min(len(bots) + 1, MAX_SEATS)
        if len(bots) >= seats:
            raise BadInput(f"{len(bots)} bots leave you none of the {seats} seats")
        if clock is None:
            # Alone with bots, a slow player keeps nobody waiting.
            clock = 0 if seats == len(bots) + 1 else DEFAULT_CLOCK
        return cls(bots, seats, packs, clock, unlisted)

    @classmethod
    def like(cls, game: Game) -> "NewTable":
        created = game.created
        bots = [entrant.bot for entrant in game.entrants if entrant and entrant.bot]
        return cls(bots, created.seats, created.packs, created.clock_ms / 1000, created.unlisted)

    @property
    def is_solo(self) -> bool:
        return self.seats == len(self.bots) + 1

    async def create(self, client: Client, name: str | None) -> str:
        """Make the table, unless `name` is someone else's. One like a bot's gets a number."""
        hosted = [bot for bot in self.bots if not is_own_strategy(bot)]
        bots = [
            (bot, bot if hosted.count(bot) == 1 else f"{bot}-{hosted[:place].count(bot) + 1}")
            for place, bot in enumerate(hosted)
        ]
        is_namesake = (name or "").casefold() in (bot_name for _, bot_name in bots)
        return await client.create(
            seats=self.seats,
            packs=self.packs,
            bots=bots,
            clock=self.clock,
            unlisted=self.unlisted,
            host=None if is_namesake else name,
        )

    async def open(self, client: Client, name: str | None) -> Seat:
        return await client.join(await self.create(client, name), name, numbered=True)


async def free_if_waiting(seat: Seat) -> None:
    """A game should not start with a player who has gone. A tournament refuses this."""
    if seat.game.status == "waiting" and not seat.has_left:
        with suppress(HighcardError, OSError, TimeoutError):
            await asyncio.wait_for(seat.leave(), _LEAVE_SECONDS)
