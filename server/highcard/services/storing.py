"""Keeping one game that was played in this process."""

from highcard.game.state import GameLog
from highcard.store.opening import open_store
from highcard.streams.signing import Signer


async def store_game(db: str | None, log: GameLog, signer: Signer) -> str | None:
    """Return a warning if another key sealed the database's last game."""
    async with open_store(db, write=True) as store:
        warning = await store.key_warning(signer)
        await store.add([log])
    return warning
