"""What copying, hiding and pruning ask of the features that keep tables of their own."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Final

from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.store.store import Store

# Each adds what the target lacks, after the games.
COPIERS: Final[Sequence[Callable[[Store, Store], Awaitable[None]]]] = ()


async def rested_on(connection: AsyncConnection, ids: Collection[str]) -> set[str]:
    """Return those of these games that ratings or tournaments need."""
    return set()


async def tournament_has_ended(store: Store, record_id: str) -> bool | None:
    """Return None if there is no such tournament."""
    return None
