"""The work of `players`."""

import asyncio
from http import HTTPStatus
from urllib.parse import quote

import msgspec

from highcard.errors import BadInput, HighcardError
from highcard.protocol.players import Leaderboard, Profile
from highcard_clients.cli.output import note, print_json_lines, result
from highcard_clients.cli.players.layouts import leaderboard_text, profile_text


def show(name: str | None, db: str | None, server: str | None, *, as_json: bool) -> None:
    if name == "":
        raise BadInput("give a name, or leave it out for the leaderboard")
    found = asyncio.run(_from_server(name, server) if server else _from_database(name, db))
    if as_json:
        print_json_lines([msgspec.json.encode(found)])
    elif isinstance(found, Profile):
        result(profile_text(found))
    elif found.players:
        result(leaderboard_text(found))
    else:
        note("No ratings yet. A game is rated when all its players have claimed their names.")


async def _from_database(name: str | None, db: str | None) -> Leaderboard | Profile:
    from highcard.store.opening import open_store
    from highcard.store.players import profiles

    async with open_store(db) as store:
        return await (profiles.profile(store, name) if name else profiles.leaderboard(store))


async def _from_server(name: str | None, server: str) -> Leaderboard | Profile:
    from highcard_clients.sdk import Client
    from highcard_clients.sdk.errors import HttpError

    path = f"/api/players/{quote(name, safe='', errors='replace')}" if name else "/api/players"
    async with Client(server) as client:
        try:
            body = await client.connection.get(path)
        except HttpError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            # A server that has ratings has a leaderboard.
            await client.connection.get("/api/players", feature="ratings")
            raise BadInput(f"nobody has claimed the name {name!r}") from None
    try:
        return msgspec.json.decode(body, type=Profile if name else Leaderboard)
    except msgspec.DecodeError as error:
        raise HighcardError(f"the server's answer cannot be read: {error}") from None
