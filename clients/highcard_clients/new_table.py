"""A table that a player asks for, by flags or in the lobby."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from highcard.bots.strategies import STRATEGIES
from highcard.errors import BadInput
from highcard.rules.limits import MAX_SEATS
from highcard_clients.sdk import Client, Seat

DEFAULT_CLOCK: Final = 30


@dataclass(frozen=True)
class NewTable:
    bots: Sequence[str]
    seats: int
    packs: int
    clock: int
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
            if bot not in STRATEGIES:
                raise BadInput(f"there is no bot {bot!r}: name one of {', '.join(STRATEGIES)}")
        seats = seats or min(len(bots) + 1, MAX_SEATS)
        if len(bots) >= seats:
            raise BadInput(f"{len(bots)} bots leave you none of the {seats} seats")
        if clock is None:
            # Alone with bots, a slow player keeps nobody waiting.
            clock = 0 if seats == len(bots) + 1 else DEFAULT_CLOCK
        return cls(bots, seats, packs, clock, unlisted)

    @property
    def is_solo(self) -> bool:
        return self.seats == len(self.bots) + 1

    async def open(self, client: Client, name: str | None) -> Seat:
        bots = [
            (bot, bot if self.bots.count(bot) == 1 else f"{bot}-{self.bots[:place].count(bot) + 1}")
            for place, bot in enumerate(self.bots)
        ]
        game = await client.create(
            seats=self.seats, packs=self.packs, bots=bots, clock=self.clock, unlisted=self.unlisted
        )
        return await client.join(game, name, numbered=True)
