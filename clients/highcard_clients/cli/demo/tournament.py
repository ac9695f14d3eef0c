"""The tournament of bots that the demo leaves for a visitor to watch."""

import asyncio
from typing import Final

from highcard_clients.sdk import Client

_TITLE: Final = "The Birdcage Open"
_ENTRANTS: Final = (
    ("counter", "Avocet"),
    ("counter", "Bittern"),
    ("highest", "Condor"),
    ("highest", "Dunlin"),
    ("random", "Egret"),
    ("random", "Finch"),
    ("lowest", "Gannet"),
    ("counter", "Hoopoe"),
)
_SECONDS_A_TURN: Final = 1.5
_SECONDS_BETWEEN_TOURNAMENTS: Final = 60


async def running_tournament(client: Client) -> str:
    """Return the one that an earlier demo left unfinished, or else start one."""
    tournaments = client.tournaments
    for earlier in (await tournaments.list(status="playing")).tournaments:
        if earlier.title == _TITLE:
            return earlier.id
    tournament = await tournaments.create(
        _TITLE, "round-robin", pace=_SECONDS_A_TURN, bots=_ENTRANTS
    )
    await tournaments.start(tournament)
    return tournament


async def hold_tournaments(client: Client, first: str) -> None:
    tournament = first
    while True:
        async with await client.tournaments.watch(tournament) as followed:
            await followed.ended()
        await asyncio.sleep(_SECONDS_BETWEEN_TOURNAMENTS)
        tournament = await running_tournament(client)
