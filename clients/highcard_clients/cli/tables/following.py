"""What every line-by-line command does around a game, from finding its seat to its checks."""

from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from highcard.rulesets.highcard.review import review
from highcard.rulesets.highcard.review.words import headline
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.tasks import alongside
from highcard_clients.phrases import sentence
from highcard_clients.sdk import Client, HistoryLost, Seat, Table

TableT = TypeVar("TableT", bound=Table)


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
            again = client.join(table.id, name) if name else client.watch(table.id)
            table = cast(TableT, await again)
        else:
            return table


async def tell_checks(table: Table) -> None:
    """Say what the checks of an ended game found. A failure is raised, and a warning is logged."""
    ledger = await table.check_ledger()
    if isinstance(table, Seat):
        note("The game passes its audit, against your receipts too.")
    if ledger.status in ("passed", "unchecked"):
        note(f"{sentence(ledger.message)}.")


def tell_review(table: Table) -> None:
    if table.game.history:
        note(headline(review(table.events)))


def say_where(client: Client, seat: Seat) -> None:
    # With no number, since logs and flags count seats from 0, and people from 1.
    note(f"{seat.name} has a seat at {client.address.link(seat.id)}")


async def _tell_verified(client: Client, table: Table) -> None:
    async for game in table.changes():
        if game.status != "waiting":
            break
    players = (await client.get(table.id)).players
    if verified := [player.name for player in players if player.verified]:
        note(f"Verified: {', '.join(verified)}.")
