"""A table that a player asks for, by flags or in the lobby, and walking away from one."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final

from highcard.errors import BadInput, HighcardError
from highcard.game.commands import CLASSIC, OptionValue
from highcard.game.state import Game
from highcard.protocol.rulesets import RulesetSummary, summarize_ruleset
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard_clients.sdk import Client, Seat

DEFAULT_CLOCK: Final = 30
_LEAVE_SECONDS: Final = 2


def is_own_strategy(spec: str) -> bool:
    """Whether it names the user's own function, which a server never runs."""
    return ":" in spec


async def hosted_ruleset(client: Client, name: str) -> RulesetSummary:
    if name == CLASSIC:
        return summarize_ruleset(HIGHCARD)
    hosted = {ruleset.name: ruleset for ruleset in await client.rulesets()}
    if name not in hosted:
        raise BadInput(
            f"the server has no ruleset {name!r}; it has {', '.join(hosted)}. "
            "`highcard serve --ruleset FILE.py` adds one"
        )
    return hosted[name]


@dataclass(frozen=True)
class NewTable:
    # The server's strategies, and the user's own, which take seats as any player does.
    bots: Sequence[str] = ()
    # None is a game against bots alone, with as many more of them as the ruleset needs.
    seats: int | None = None
    ruleset: str = CLASSIC
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    clock: float | None = None
    unlisted: bool = False

    def __post_init__(self) -> None:
        if self.seats and len(self.bots) >= self.seats:
            raise BadInput(f"{len(self.bots)} bots leave you none of the {self.seats} seats")

    @classmethod
    def like(cls, game: Game) -> "NewTable":
        created = game.created
        bots = [entrant.bot for entrant in game.entrants if entrant and entrant.bot]
        clock = created.clock_ms / 1000
        return cls(bots, created.seats, created.ruleset, created.options, clock, created.unlisted)

    @classmethod
    def against_bots(cls, game: Game) -> "NewTable":
        return cls(ruleset=game.created.ruleset, options=game.created.options)

    @property
    def is_solo(self) -> bool:
        return self.seats in (None, len(self.bots) + 1)

    async def create(self, client: Client, name: str | None) -> str:
        """Make the table, unless `name` is someone else's. One like a bot's gets a number."""
        ruleset = await hosted_ruleset(client, self.ruleset)
        hosted = [bot for bot in self.bots if not is_own_strategy(bot)]
        if unknown := [bot for bot in hosted if bot not in ruleset.strategies]:
            raise BadInput(
                f"there is no bot {unknown[0]!r}: name one of {', '.join(ruleset.strategies)}, "
                "or your own as file.py:function"
            )
        seats = self._seats_in(ruleset)
        if self.seats is None:
            hosted += [ruleset.usual_strategy] * (seats - 1 - len(self.bots))
        bots = [
            (bot, bot if hosted.count(bot) == 1 else f"{bot}-{hosted[:place].count(bot) + 1}")
            for place, bot in enumerate(hosted)
        ]
        is_namesake = (name or "").casefold() in (bot_name for _, bot_name in bots)
        # Alone with bots, a slow player keeps nobody waiting.
        usual_clock = 0 if self.is_solo else DEFAULT_CLOCK
        return await client.create(
            ruleset=self.ruleset,
            options=self.options,
            seats=seats,
            bots=bots,
            clock=usual_clock if self.clock is None else self.clock,
            unlisted=self.unlisted,
            host=None if is_namesake else name,
        )

    async def open(self, client: Client, name: str | None) -> Seat[Game]:
        return await client.join(await self.create(client, name), name, numbered=True)

    def _seats_in(self, ruleset: RulesetSummary) -> int:
        least, most = ruleset.min_seats, ruleset.max_seats
        seats = self.seats or (max(len(self.bots) + 1, least) if self.bots else ruleset.usual_seats)
        if not least <= seats <= most:
            allowed = least if least == most else f"{least} to {most}"
            raise BadInput(f"{ruleset.title} is for {allowed} players, not {seats}")
        return seats


async def free_if_waiting(seat: Seat[Game]) -> None:
    """A game should not start with a player who has gone. A tournament refuses this."""
    if seat.game.status == "waiting" and not seat.has_left:
        with suppress(HighcardError, OSError, TimeoutError):
            await asyncio.wait_for(seat.leave(), _LEAVE_SECONDS)
