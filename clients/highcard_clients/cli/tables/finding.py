"""Which game or tournament the argument of `play`, `bot` or `watch` means."""

from contextlib import suppress
from typing import Final, NamedTuple

from highcard.errors import Refusal
from highcard.game.commands import ANY
from highcard_clients.phrases import is_deserted
from highcard_clients.sdk import Client, saved_seats
from highcard_clients.sdk.address import Address

_WAITING_TABLES_SEEN: Final = 20


class Found(NamedTuple):
    id: str
    is_tournament: bool = False

    async def ruleset(self, client: Client) -> str:
        if self.is_tournament:
            return (await client.tournaments.get(self.id)).ruleset
        return (await client.get(self.id)).ruleset


async def to_watch(client: Client, wanted: str) -> Found:
    if client.address.is_tournament:
        return Found(await client.tournaments.find(wanted), is_tournament=True)
    try:
        return Found((await client.find(wanted, last="created", ruleset=ANY)).id)
    except Refusal as refusal:
        if refusal.code == "unknown_game":
            with suppress(Refusal):
                tournament = await client.tournaments.get(await client.tournaments.find(wanted))
                return Found(tournament.id, is_tournament=True)
        raise


async def to_join(client: Client, wanted: str, ruleset: str | None = None) -> Found:
    """To someone who wants a seat the newest game may be of no use, so `last` looks further."""
    if wanted == "last":
        page = await client.games(
            status="waiting", limit=_WAITING_TABLES_SEEN, ruleset=ruleset or ANY
        )
        if page.games:
            return Found(min(page.games, key=is_deserted).id)
        if (ours := own_game(client.address, wanted)) and await is_running(client, ours, ruleset):
            return Found(ours)
    return await to_watch(client, wanted)


def own_game(address: Address, wanted: str) -> str | None:
    """A player's own seats come first, and unlisted ones can be found in no other way."""
    ours = [seat.game for seat in saved_seats.remembered(address)]
    if wanted == "last":
        return ours[0] if ours else None
    found = {one for one in ours if wanted and one.startswith(wanted.lower())}
    return found.pop() if len(found) == 1 else None


async def is_running(client: Client, game: str, ruleset: str | None = None) -> bool:
    try:
        summary = await client.get(game)
    except Refusal:
        return False
    return summary.ended_at is None and ruleset in (None, summary.ruleset)
