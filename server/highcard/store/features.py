"""What copying and pruning ask of the features that keep tables of their own."""

from collections.abc import Collection

from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.store import reservations
from highcard.store.ledger.reading import ledger_status
from highcard.store.players.projection import follow_ledger, games_with_proofs
from highcard.store.store import Store
from highcard.store.tournaments import reading, writing


async def copy_before_games(source: Store, target: Store) -> None:
    """A reserved table must never be open to all."""
    await reservations.copy(source.database, target.database)


async def copy_after_games(source: Store, target: Store) -> list[str]:
    """Add what the target lacks. Return the problem with each thing that was left out."""
    # Names bring the tables of look-alikes, which a server that prunes may never need.
    from highcard.store.players import copying

    problems = await writing.copy(source, target) + await copying.copy(source, target)
    await reservations.copy(source.database, target.database)
    return problems


async def games_to_copy_again(target: Store) -> list[str]:
    """A tournament is copied after its games, and may hold the results of some that ended since."""
    return await target.database.read(reading.unsealed_games)


async def follow_copied_ledger(target: Store) -> None:
    await follow_ledger(target, await ledger_status(target))


async def rested_on(connection: AsyncConnection, ids: Collection[str]) -> set[str]:
    """Return those of these games that ratings or tournaments need."""
    in_tournaments = await connection.run_sync(reading.rested_on, ids)
    return in_tournaments | await games_with_proofs(connection, ids)
