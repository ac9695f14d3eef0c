"""What every program that writes to a database owes its ledger."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from highcard.errors import BadInput, StorageFailed
from highcard.store.ledger.queries import LedgerDamaged
from highcard.store.ledger.reading import ledger_status
from highcard.store.ledger.signed_heads import LedgerBehind, SignedHeads
from highcard.store.ledger.writing import integrate, start_new_origin
from highcard.store.players.projection import follow_ledger
from highcard.store.store import Store


@asynccontextmanager
async def adding_to_ledger(
    store: Store, on_page: Callable[[int], None] | None = None
) -> AsyncIterator[None]:
    """Surround the work of a program that adds to a database. A mirror refuses it."""
    status = await ledger_status(store)
    if status.mirror_of:
        raise BadInput(
            f"{store.database.name} is a mirror of {status.mirror_of}, "
            "and only `highcard mirror` adds to it; give another --db"
        )
    if status.is_backup:
        await start_new_origin(store, status.origin)
    # Games go on beside a damaged ledger, since they wait in its queue. An audit reports it.
    with suppress(LedgerDamaged):
        await notice_restore(store, SignedHeads(store))
        if status.queued:
            await integrate(store, on_page=on_page)
    yield
    # All is on disk already, and the next program to write enters whatever is left.
    with suppress(StorageFailed, LedgerDamaged):
        await settle(store)


async def settle(store: Store) -> None:
    """Enter what is queued, and bring what follows from the ledger up to date."""
    status = await ledger_status(store)
    if status.queued:
        await integrate(store)
        status = await ledger_status(store)
    await follow_ledger(store, status)


async def notice_restore(store: Store, heads: SignedHeads) -> LedgerBehind | None:
    """Take a new origin if the database has gone back in time, and say whether it had."""
    try:
        await heads.check()
    except LedgerBehind as behind:
        await start_new_origin(store, behind.origin)
        return behind
    return None
