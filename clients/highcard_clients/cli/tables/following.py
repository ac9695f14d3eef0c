"""What every line-by-line command does around a game, from finding its seat to its checks."""

from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from highcard.game.commands import ANY
from highcard.game.state import Game
from highcard.rulesets.highcard.review import review
from highcard.rulesets.highcard.review.words import headline
from highcard.rulesets.highcard.state import ClassicGame
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.tasks import alongside
from highcard_clients.phrases import RULES_UNCHECKED, sentence
from highcard_clients.sdk import Client, HistoryLost, Seat, Table

TableT = TypeVar("TableT", bound=Table[Game])


async def follow(
    client: Client, table: TableT, run: Callable[[TableT], Awaitable[object]]
) -> TableT:
    """Run something on a table, and again on what is left if the server comes back behind."""
    while True:
        try:
            async with alongside(_tell_verified(client, table)):
                await run(table)
        except HistoryLost as lost:
            note(f"warning: {lost}. Going on from what it has.")
            name = table.name if isinstance(table, Seat) else None
            again = client.join(table.id, name, ruleset=ANY) if name else client.watch(table.id)
            table = cast(TableT, await again)
        else:
            return table


async def tell_checks(table: Table[Game]) -> None:
    """Say what the checks of an ended game found. A failure is raised, and a warning is logged."""
    ledger = await table.check_ledger()
    if isinstance(table, Seat):
        note("The game passes its audit, against your receipts too.")
        if not table.rules_checked:
            note(f"{RULES_UNCHECKED}.")
    if ledger.status in ("passed", "unchecked"):
        note(f"{sentence(ledger.message)}.")


def tell_review(table: Table[Game]) -> None:
    if isinstance(table.game, ClassicGame) and table.game.history:
        note(headline(review(table.events)))


def say_where(client: Client, seat: Seat[Game]) -> None:
    # With no number, since logs and flags count seats from 0, and people from 1.
    note(f"{seat.name} has a seat at {client.address.link(seat.id)}")


async def _tell_verified(client: Client, table: Table[Game]) -> None:
    async for game in table.changes():
        if game.status != "waiting":
            break
    players = (await client.get(table.id)).players
    if verified := [player.name for player in players if player.verified]:
        note(f"Verified: {', '.join(verified)}.")
