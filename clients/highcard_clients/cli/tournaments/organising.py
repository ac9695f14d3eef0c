"""The commands that change a tournament on a server."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from highcard.errors import BadInput
from highcard.game.names import checked_name
from highcard.text.wording import counted
from highcard_clients.cli.output import note, result, show_qr
from highcard_clients.sdk import Client
from highcard_clients.sdk.address import locate
from highcard_clients.sdk.tournaments import Tournaments


class Bot(NamedTuple):
    strategy: str
    name: str | None


def bot_of(text: str) -> Bot:
    name, is_named, strategy = text.rpartition("=")
    return Bot(strategy, checked_name(name) if is_named else None)


def create(
    server: str | None,
    ruleset: str,
    creating: Callable[[Tournaments], Awaitable[str]],
    bots: Sequence[Bot],
) -> None:
    async def run() -> None:
        async with Client(server) as client:
            await _check_bots(client, ruleset, bots)
            tournament = await creating(client.tournaments)
            link = client.address.tournament_link(tournament)
            result(f"{tournament}\n")
            shared = await client.link_to_share(link)
            show_qr(shared)
            note(f"Share this link: {shared}")
            await _add_bots(client.tournaments, tournament, bots)
            note(f"When everyone has entered: highcard tournament start {link}")

    asyncio.run(run())


def add_bots(text: str, bots: Sequence[Bot], server: str | None) -> None:
    async def run() -> None:
        async with Client(locate(text, server)[0]) as client:
            tournament = await client.tournaments.find(text)
            await _check_bots(client, (await client.tournaments.get(tournament)).ruleset, bots)
            await _add_bots(client.tournaments, tournament, bots)

    asyncio.run(run())


def start(text: str, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        await tournaments.start(tournament)
        summary = await tournaments.get(tournament)
        entrants = counted(summary.entrants, "entrant")
        note(
            f"{summary.title} has started: {entrants}, {counted(summary.planned_rounds, 'round')}."
        )

    _act(text, server, act)


def pause(text: str, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        await tournaments.pause(tournament)
        title = (await tournaments.get(tournament)).title
        note(f"{title} is paused: no round is paired until `highcard tournament resume`.")

    _act(text, server, act)


def resume(text: str, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        await tournaments.resume(tournament)
        note(f"{(await tournaments.get(tournament)).title} goes on.")

    _act(text, server, act)


def key(text: str, name: str | None, server: str | None) -> None:
    async def run() -> None:
        async with Client(locate(text, server)[0]) as client:
            tournament = await client.tournaments.find(text)
            link = await client.link_to_share(await client.tournaments.key(tournament, name))
        show_qr(link)
        result(f"{link}\n")
        power = f"plays as {name}" if name else "can organise the tournament"
        note(f"Whoever opens this link, or gives it to a command, {power}. Keep it from others.")

    asyncio.run(run())


def sit_out(text: str, name: str | None, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        resting = await tournaments.sit_out(tournament, name)
        note(f"{resting} is not paired again until they come back.")

    _act(text, server, act)


def come_back(text: str, name: str | None, server: str | None) -> None:
    async def act(tournaments: Tournaments, tournament: str) -> None:
        note(f"{await tournaments.come_back(tournament, name)} is back for the next round.")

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


async def _check_bots(client: Client, ruleset: str, bots: Sequence[Bot]) -> None:
    """Refuse a wrong strategy before anything has changed."""
    for offered in await client.rulesets() if bots else ():
        for strategy, _ in bots:
            if offered.name == ruleset and strategy not in offered.strategies:
                known = ", ".join(offered.strategies)
                raise BadInput(
                    f"the server's strategies are {known}, not {strategy!r}; "
                    "one of your own enters with `highcard bot ID --strategy S`"
                )


async def _add_bots(tournaments: Tournaments, tournament: str, bots: Sequence[Bot]) -> None:
    for bot in bots:
        note(f"{await tournaments.add_bot(tournament, *bot)} has entered.")


def _act(text: str, server: str | None, act: Callable[[Tournaments, str], Awaitable[None]]) -> None:
    async def run() -> None:
        async with Client(locate(text, server)[0]) as client:
            await act(client.tournaments, await client.tournaments.find(text))

    asyncio.run(run())
