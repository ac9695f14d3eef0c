"""Claiming, releasing and blocking names."""

from functools import partial
from typing import Final

from sqlalchemy import Connection, Text, bindparam, delete, func, null, select, union_all

from highcard.errors import BadInput, Refusal
from highcard.game.folding import folded
from highcard.game.lookalike import skeletons
from highcard.ledger.entries import NameClaimed, NameReleased, name_hash
from highcard.store import admin_log
from highcard.store.database import Conflict
from highcard.store.ledger_queue import queue_entries
from highcard.store.players.schema import blocked_skeletons, claimed_skeletons, claims
from highcard.store.store import Store
from highcard.system.clock import timestamp

_wanted: Final = bindparam("skeletons", type_=Text, expanding=True)
_IN_THE_WAY: Final = union_all(
    select(claims.c.name, claims.c.key).where(
        claims.c.name == claimed_skeletons.c.name, claimed_skeletons.c.skeleton.in_(_wanted)
    ),
    select(blocked_skeletons.c.name, null()).where(blocked_skeletons.c.skeleton.in_(_wanted)),
)


def holders_like(connection: Connection, name: str) -> dict[str, str]:
    """Return the key of each claimed name that looks like this one. Refuse a blocked name."""
    rows = connection.execute(_IN_THE_WAY, {"skeletons": [*skeletons(name)]}).all()
    if any(key is None for _, key in rows):
        raise Refusal(
            "name_blocked", f"this server does not allow the name {name!r}; choose another"
        )
    return {row.name: row.key for row in rows}


def taken(name: str, held: str) -> Refusal:
    which = "" if name == held else f" looks like {held!r}, which"
    advice = "choose another, or import its key if it is yours"
    return Refusal("name_taken", f"the name {name!r}{which} has an owner; {advice}")


def count_claims(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(claims)) or 0


def is_claimed_by(connection: Connection, name: str, key: str) -> bool:
    """Say whether the key holds the name already. Refuse a claim that cannot succeed."""
    holders = holders_like(connection, name)
    if holders.get(name) == key:
        return True
    if other := connection.scalar(select(claims.c.name).where(claims.c.key == key)):
        raise Refusal("key_in_use", f"a key holds one name, and this one holds {other!r}")
    for held in holders:
        raise taken(name, held)
    return False


async def claim(store: Store, name: str, key: str, signature: str) -> None:
    """Store a claim with its entry. Whoever loses a race for the name is told why."""
    database = store.database
    try:
        async with database.writing() as writer:
            await database.insert(writer, claims, [(name, key, signature, folded(name))])
            # In order, so that two servers' claims cannot deadlock.
            filed = [(skeleton, name) for skeleton in sorted(skeletons(name))]
            await database.insert(writer, claimed_skeletons, filed)
            await queue_entries(writer, [NameClaimed(timestamp(), name_hash(name), key, signature)])
    except Conflict:
        if not await database.read(partial(is_claimed_by, name=name, key=key)):
            raise taken(name, name) from None


async def release(store: Store, name: str) -> str:
    """Free a claimed name, and return it as it was spelled."""
    async with store.database.writing() as writer:
        await admin_log.lock(writer)
        connection = writer.connection
        found = select(claims.c.name).where(claims.c.folded_name == folded(name))
        if not (held := await connection.scalar(found)):
            raise BadInput(f"nobody has claimed the name {name!r}")
        for table in (claims, claimed_skeletons):
            await connection.execute(delete(table).where(table.c.name == held))
        await queue_entries(writer, [NameReleased(timestamp(), name_hash(held))])
        await admin_log.record(store, writer, "release", [held])
    return str(held)


async def block(store: Store, name: str) -> None:
    async with store.database.writing() as writer:
        await admin_log.lock(writer)
        await writer.connection.execute(delete(blocked_skeletons).filter_by(name=name))
        rows = [(skeleton, name) for skeleton in skeletons(name)]
        await store.database.insert(writer, blocked_skeletons, rows)
        await admin_log.record(store, writer, "block", [name])


async def unblock(store: Store, name: str) -> list[str]:
    """Lift every block that refuses this name, and return the names that were blocked."""
    columns = blocked_skeletons.c
    async with store.database.writing() as writer:
        await admin_log.lock(writer)
        refusing = select(columns.name).where(columns.skeleton.in_(skeletons(name))).distinct()
        if not (lifted := sorted(await writer.connection.scalars(refusing))):
            raise BadInput(f"the name {name!r} is not blocked")
        await writer.connection.execute(delete(blocked_skeletons).where(columns.name.in_(lifted)))
        await admin_log.record(store, writer, "unblock", lifted)
    return lifted
