"""`highcard watch`."""

from highcard.game.state import Game
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.finding import Found, to_watch
from highcard_clients.cli.tables.following import follow, tell_checks, tell_review
from highcard_clients.cli.tables.keyboard import Keyboard, has_screen
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.plain_lobby import choose_table, list_tables
from highcard_clients.cli.tables.plain_tournament import TournamentNarrator
from highcard_clients.phrases import provenance
from highcard_clients.sdk import Client, Table, Tournament
from highcard_clients.sdk.address import locate
from highcard_clients.tv import next_on_tv


async def print_live(table: Table[Game]) -> str:
    """Print a transcript as it unfolds, and return it when the game ends."""
    narrator = Narrator(table)
    await narrator.follow()
    return narrator.text


async def watch(game: str | None, server: str | None, *, plain: bool, tv: bool) -> None:
    address, wanted = locate(game or "", server)
    async with Client(address) as client:
        found: object = None if game is None else await to_watch(client, wanted)
        if has_screen() and not plain:
            from highcard_clients.tui.app import HighcardApp

            first = await _open(client, found) if isinstance(found, Found) else None
            await HighcardApp(client, first, as_player=False, is_tv=tv).show()
            return
        if tv:
            await _follow_tv(client)
        if not found and (keyboard := Keyboard()).is_interactive:
            found = await choose_table(client, keyboard, "A number to watch")
        elif not found:
            await list_tables(client)
        if isinstance(found, Found):
            await _watch_plainly(client, await _open(client, found))


async def _follow_tv(client: Client) -> None:
    game = None
    while True:
        note("Looking for a game that is being played...")
        game = await next_on_tv(client, game)
        note(f"Now on TV: {client.address.link(game)}")
        async with await client.watch(game) as table:
            await _watch_plainly(client, table)


async def _open(client: Client, found: Found) -> Table[Game] | Tournament:
    return await (client.tournaments if found.is_tournament else client).watch(found.id)


async def _watch_plainly(client: Client, watched: Table[Game] | Tournament) -> None:
    if isinstance(watched, Tournament):
        await TournamentNarrator(client, watched).follow()
        return
    was_live = not watched.revealed
    summary = await client.get(watched.id)
    if summary.imported and summary.signer:
        note(provenance(summary.signer))
    table = await follow(client, watched, print_live)
    if was_live:
        await tell_checks(table)
        tell_review(table)
    if was_live and not summary.open:
        note(f"To see every hand: highcard replay {client.address.link(table.id)}")
