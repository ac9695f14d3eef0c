"""What an operator did in the last day, for running servers to act on and to log.

These are messages, which no copy carries. The lasting record is the ledger.
"""

import time
from collections.abc import Iterable
from typing import Final, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select

from highcard.store import schema
from highcard.store.database import WriteConnection
from highcard.store.store import Store
from highcard.system.clock import timestamp

_PAGE: Final = 1000
_KEPT_MICROSECONDS: Final = 86_400 * 10**6
_number: Final = schema.admin_log.c.number
_LATEST: Final = select(func.coalesce(func.max(_number), 0))
_FORGET: Final = delete(schema.admin_log).where(_number < bindparam("number"))
_AFTER: Final = (
    select(schema.admin_log).where(_number > bindparam("number")).order_by(_number).limit(_PAGE)
)


class AdminAction(NamedTuple):
    number: int
    at: str
    action: str
    # A name, or the id of a game or a tournament, which may be an unlisted one.
    subject: str


async def lock(writer: WriteConnection) -> None:
    """Let operators' transactions run one at a time, so that numbers commit in their order."""
    if writer.connection.dialect.name == "postgresql":
        await writer.driver.execute("LOCK TABLE admin_log IN EXCLUSIVE MODE")


async def record(
    store: Store, writer: WriteConnection, action: str, subjects: Iterable[str]
) -> None:
    await lock(writer)
    # From the clock, so that numbers go on rising in a database that has come back behind.
    first = max((await writer.connection.execute(_LATEST)).scalar_one() + 1, time.time_ns() // 1000)
    at = timestamp()
    rows = [AdminAction(n, at, action, subject) for n, subject in enumerate(subjects, first)]
    await store.database.insert(writer, schema.admin_log, rows)
    await writer.connection.execute(_FORGET, {"number": first - _KEPT_MICROSECONDS})


async def latest(store: Store) -> int:
    return await store.database.poll(_latest)


def _latest(connection: Connection) -> int:
    return int(connection.scalar(_LATEST) or 0)


async def after(store: Store, number: int) -> list[AdminAction]:
    """Return the next page of actions."""
    rows = await store.database.read(lambda at: at.execute(_AFTER, {"number": number}).all())
    return [AdminAction(*row) for row in rows]
