"""Carrying claims and blocks over when a database is copied. It is safe to do again."""

from typing import Any, Final

from sqlalchemy import Select, select

from highcard.errors import Refusal
from highcard.ledger.entries import name_hash
from highcard.store.players import names
from highcard.store.players.schema import blocked_skeletons, claims, holdings
from highcard.store.store import Store

_CLAIMS: Final = select(claims.c.name, claims.c.key, claims.c.signature)
_RELEASED: Final = select(holdings.c.name_hash, holdings.c.key).where(holdings.c.until.is_not(None))
_BLOCKS: Final = select(blocked_skeletons.c.name).distinct()


async def copy(source: Store, target: Store) -> list[str]:
    """Return the problem with each name that had to be left out."""
    wanted, present = await _rows(source, _CLAIMS), await _rows(target, _CLAIMS)
    released, problems = await _rows(source, _RELEASED), []
    for name, key, _ in present - wanted:
        if (name_hash(name), key) in released:
            await names.release(target, name)
    for name, key, signature in sorted(wanted - present):
        try:
            await names.claim(target, name, key, signature)
        except Refusal as refusal:
            if refusal.retry_after:
                raise
            problems.append(f"the target cannot take the claim to {name!r}: {refusal.message}")
    for (name,) in await _rows(source, _BLOCKS) - await _rows(target, _BLOCKS):
        await names.block(target, name)
    return problems


async def _rows(store: Store, query: Select[*tuple[Any, ...]]) -> set[tuple[Any, ...]]:
    return await store.database.read(lambda at: {tuple(row) for row in at.execute(query)})
