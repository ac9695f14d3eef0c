"""`highcard watch`."""

from highcard_clients.cli.output import note
from highcard_clients.cli.tables.keyboard import Keyboard, has_screen
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.plain_lobby import choose_table, list_tables
from highcard_clients.phrases import provenance
from highcard_clients.sdk import Client, Table
from highcard_clients.sdk.address import locate


async def print_live(table: Table) -> str:
    """Print a transcript as it unfolds, and return it when the game ends."""
    narrator = Narrator(table)
    await narrator.follow()
    return narrator.text


async def watch(game: str | None, server: str | None, *, plain: bool) -> None:
    address, wanted = locate(game or "", server)
    async with Client(address) as client:
        if has_screen() and not plain:
            from highcard_clients.tui.app import HighcardApp

            found = None if game is None else await client.find(wanted, last="created")
            table = await client.watch(found.id) if found else None
            await HighcardApp(client, table, as_player=False).show()
        elif game is not None:
            await _watch_plainly(client, wanted)
        elif not (keyboard := Keyboard()).is_interactive:
            await list_tables(client)
        elif chosen := await choose_table(client, keyboard, "A table's number to watch it"):
            await _watch_plainly(client, chosen)


async def _watch_plainly(client: Client, game: str) -> None:
    summary = await client.find(game, last="created")
    if summary.imported and summary.signer:
        note(provenance(summary.signer))
    table = await client.watch(summary.id)
    had_secrets = not (summary.open or table.revealed)
    await print_live(table)
    if had_secrets:
        note(f"To see every hand: highcard replay {client.address.link(table.id)}")
