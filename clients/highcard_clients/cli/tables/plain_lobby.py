"""The lobby as a numbered list."""

from collections.abc import Collection

from highcard.game.commands import ANY
from highcard.text.wording import inert
from highcard_clients.cli.output import note, result
from highcard_clients.cli.tables.finding import Found
from highcard_clients.cli.tables.keyboard import Keyboard
from highcard_clients.phrases import players_of, progress_of, tournament_progress
from highcard_clients.sdk import Client


async def list_tables(client: Client) -> list[Found]:
    lines = {
        Found(table.id): f"{table.title}, {progress_of(table)}: {players_of(table)}"
        for table in await anext(client.lobby(ruleset=ANY))
    }
    for one in (await client.tournaments.list(status="unfinished", ruleset=ANY)).tournaments:
        lines[Found(one.id, True)] = (
            f"{one.ruleset_title} tournament, {tournament_progress(one)}: {one.title}"
        )
    for number, (found, line) in enumerate(lines.items(), 1):
        result(inert(f"{number}. {found.id} {line}\n"))
    if not lines:
        note(f"No table is open at {client.address}.")
    return list(lines)


async def choose_table(
    client: Client, keyboard: Keyboard, question: str, words: Collection[str] = ()
) -> Found | str | None:
    """Return what was chosen from the list, or one of the words, or None for neither."""
    while True:
        listed = {str(number): one for number, one in enumerate(await list_tables(client), 1)}
        while (answer := await keyboard.ask(f"{question}, Enter to refresh, or quit:")) != "":
            if answer is None or answer in ("q", "quit"):
                return None
            if answer in listed or answer in words:
                return listed.get(answer, answer)
            note(f"{answer!r} is not one of the choices.")
