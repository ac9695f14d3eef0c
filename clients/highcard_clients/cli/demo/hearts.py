"""The games of Hearts that the demo leaves for a visitor: one to watch, and one to join."""

import asyncio
from contextlib import suppress
from typing import Final, NamedTuple

from highcard.errors import Refusal
from highcard.protocol.summary import StatusFilter
from highcard_clients.sdk import Client

_RULESET: Final = "hearts"
_PLAYERS: Final = ("Ibis", "Jay", "Kite", "Lark")
_HOSTS: Final = ("Merlin", "Nightjar", "Oriole")
_SECONDS_A_MOVE: Final = 1.2
_SECONDS_BETWEEN_LOOKS: Final = 5


class Tables(NamedTuple):
    to_watch: str
    to_join: str


async def open_tables(client: Client) -> Tables:
    """Return those that are there, even from an earlier demo, and open any that is not."""
    return Tables(
        await _table(client, "playing", _PLAYERS), await _table(client, "waiting", _HOSTS)
    )


async def keep_tables(client: Client) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        with suppress(Refusal):
            await open_tables(client)


async def _table(client: Client, status: StatusFilter, bots: tuple[str, ...]) -> str:
    if found := (await client.games(status=status, player=bots[0], ruleset=_RULESET)).games:
        return found[0].id
    seated = [("steady", name) for name in bots]
    return await client.create(ruleset=_RULESET, bots=seated, clock=0, pace=_SECONDS_A_MOVE)
