"""Which game or tournament the argument of `play`, `bot` or `watch` means."""

from contextlib import suppress
from typing import Final, NamedTuple

from highcard.errors import Refusal
from highcard_clients.phrases import is_deserted
from highcard_clients.sdk import Client, saved_seats
from highcard_clients.sdk.address import Address

_WAITING_TABLES_SEEN: Final = 20


class Found(NamedTuple):
    id: str
    is_tournament: bool = False


async def to_watch(client: Client, wanted: str) -> Found:
    if client.address.is_tournament:
        return Found(await client.tournaments.find(wanted), is_tournament=True)
    try:
        return Found((await client.find(wanted, last="created")).id)
    except Refusal as refusal:
        if refusal.code == "unknown_game":
            with suppress(Refusal):
                tournament = await client.tournaments.get(await client.tournaments.find(wanted))
                return Found(tournament.id, is_tournament=True)
        raise


async def to_join(client: Client, wanted: str) -> Found:
    """To someone who wants a seat the newest game may be of no use, so `last` looks further."""
    if wanted == "last":
        waiting = (await client.games(status="waiting", limit=_WAITING_TABLES_SEEN)).games
        if waiting:
            return Found(min(waiting, key=is_deserted).id)
        if (ours := own_game(client.address, wanted)) and await is_running(client, ours):
            return Found(ours)
    return await to_watch(client, wanted)


def own_game(address: Address, wanted: str) -> str | None:
    """A player's own seats come first, and unlisted ones can be found in no other way."""
    ours = [seat.game for seat in saved_seats.remembered(address)]
    if wanted == "last":
        return ours[0] if ours else None
    found = {one for one in ours if wanted and one.startswith(wanted.lower())}
    return found.pop() if len(found) == 1 else None


async def is_running(client: Client, game: str) -> bool:
    try:
        return (await client.get(game)).ended_at is None
    except Refusal:
        return False
