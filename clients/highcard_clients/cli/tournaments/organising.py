"""The commands that change a tournament on a server."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from highcard.errors import BadInput
from highcard.game.names import checked_name
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard.text.wording import counted
from highcard_clients.cli.output import note, result
from highcard_clients.sdk import Client
from highcard_clients.sdk.address import locate
from highcard_clients.sdk.tournaments import Tournaments


class Bot(NamedTuple):
    strategy: str
    name: str | None


def bot_of(text: str) -> Bot:
    name, is_named, strategy = text.rpartition("=")
    if strategy not in STRATEGIES:
        raise BadInput(
            f"the server's strategies are {', '.join(STRATEGIES)}, not {strategy!r}; "
            "one of your own enters with `highcard bot ID --strategy S`"
        )
    return Bot(strategy, checked_name(name) if is_named else None)


def create(
    server: str | None, creating: Callable[[Tournaments], Awaitable[str]], bots: Sequence[Bot]
) -> None:
    async def run() -> None:
        async with Client(server) as client:
            tournament = await creating(client.tournaments)
            link = client.address.tournament_link(tournament)
            result(f"{tournament}\n")
            note(f"Share this link: {link}")
            await _add_bots(client.tournaments, tournament, bots)
            note(f"When everyone has entered: highcard tournament start {link}")

    asyncio.run(run())


def add_bots(text: str, bots: Sequence[Bot], server: str | None) -> None:
    _act(text, server, lambda tournaments, found: _add_bots(tournaments, found, bots))


def start(text: str, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        await tournaments.start(tournament)
        summary = await tournaments.get(tournament)
        entrants = counted(summary.entrants, "entrant")
        note(
            f"{summary.title} has started: {entrants}, {counted(summary.planned_rounds, 'round')}."
        )

    _act(text, server, act)


def cancel(text: str, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        await tournaments.cancel(tournament)
        note(f"{(await tournaments.get(tournament)).title} is cancelled.")

    _act(text, server, act)


def remove(text: str, name: str, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        await tournaments.remove(tournament, name)
        note(f"{name} is out of {(await tournaments.get(tournament)).title}.")

    _act(text, server, act)


def withdraw(text: str, name: str | None, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        withdrawn = await tournaments.withdraw(tournament, name)
        note(f"{withdrawn} has withdrawn from {(await tournaments.get(tournament)).title}.")

    _act(text, server, act)


async def _add_bots(tournaments: Tournaments, tournament: str, bots: Sequence[Bot]) -> None:
    for bot in bots:
        note(f"{await tournaments.add_bot(tournament, *bot)} has entered.")


def _act(text: str, server: str | None, act: Callable[[Tournaments, str], Awaitable[None]]) -> None:
    async def run() -> None:
        async with Client(locate(text, server)[0]) as client:
            await act(client.tournaments, await client.tournaments.find(text))

    asyncio.run(run())
