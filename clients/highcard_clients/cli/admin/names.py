"""The work of `admin block`, `unblock` and `release`."""

from highcard.game.names import checked_name
from highcard.store.opening import open_store
from highcard.store.players import names
from highcard_clients.cli.output import note


async def block(db: str | None, name: str) -> None:
    async with open_store(db, write=True, create=False) as store:
        await names.block(store, checked_name(name))
    note(f"{name} and its look-alikes are refused and masked from now on.")
    note("Its games stay where they are; `highcard admin hide --player NAME` withdraws them.")


async def unblock(db: str | None, name: str) -> None:
    async with open_store(db, write=True, create=False) as store:
        lifted = await names.unblock(store, checked_name(name))
    note(f"No longer blocked: {', '.join(lifted)}.")


async def release(db: str | None, name: str) -> None:
    async with open_store(db, write=True, create=False) as store:
        freed = await names.release(store, checked_name(name))
    note(f"{freed} is free to claim. Under another key, its rating starts afresh.")
