"""The lobby as a numbered list."""

from collections.abc import Collection

from highcard.protocol.summary import Summary
from highcard.record.wording import inert
from highcard_clients.cli.output import note, result
from highcard_clients.cli.tables.keyboard import Keyboard
from highcard_clients.phrases import players_of, progress_of
from highcard_clients.sdk import Client


async def list_tables(client: Client) -> list[Summary]:
    tables = await anext(client.lobby())
    for number, table in enumerate(tables, 1):
        result(inert(f"{number}. {table.id} {progress_of(table)}: {players_of(table)}\n"))
    if not tables:
        note(f"No table is open at {client.address}.")
    return tables


async def choose_table(
    client: Client, keyboard: Keyboard, question: str, words: Collection[str] = ()
) -> str | None:
    """Return a table's id or one of the words, or None if the user wants neither."""
    while True:
        tables = await list_tables(client)
        ids = {str(number): table.id for number, table in enumerate(tables, 1)}
        while (answer := await keyboard.ask(f"{question}, Enter to refresh, or quit:")) != "":
            if answer is None or answer in ("q", "quit"):
                return None
            if answer in ids or answer in words:
                return ids.get(answer, answer)
            note(f"{answer!r} is not one of the choices.")
