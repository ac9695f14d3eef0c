"""A projection is a fold with a name, a version and a position. This is how one is kept up."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Final, NamedTuple

from sqlalchemy import Connection, Table, delete, insert, inspect, update

from highcard.store import schema
from highcard.store.database import WriteConnection
from highcard.store.projection_states import STATE, State, state_of
from highcard.store.store import Store

# Long enough for a server that is waiting to write to get its turn.
PAUSE_SECONDS: Final = 0.005

_LOCK_STATE: Final = STATE.with_for_update()


class Step(NamedTuple):
    """One page that was folded in."""

    position: str
    records: int
    problems: Sequence[str] = ()


class Projection(NamedTuple):
    name: str
    version: int
    tables: Sequence[Table]
    # Folds in the page after a position, or returns None if there is none. At "", it starts over.
    advance: Callable[[Store, WriteConnection, str], Awaitable[Step | None]]
    # Whether starting over replaces rows one by one, so that they can be read meanwhile.
    stays_whole: bool = False


def prepare(connection: Connection, projection: Projection, *, start_over: bool = False) -> None:
    """Make any table that is missing, and go back to the start if the rows will not do."""
    missing = {table.name for table in projection.tables}
    missing -= set(inspect(connection).get_table_names())
    schema.metadata.create_all(connection, projection.tables)
    state = state_of(connection, projection.name)
    if missing or start_over or state is None or state.version != projection.version:
        is_whole = state and state.status != "building" and projection.stays_whole and not missing
        fresh = State(projection.version, "", "refreshing" if is_whole else "building")
        states = schema.projections
        connection.execute(delete(states).where(states.c.name == projection.name))
        connection.execute(insert(states).values(name=projection.name, **fresh._asdict()))


async def restart(store: Store, projection: Projection, *, start_over: bool = False) -> None:
    async with store.database.writing() as writer:
        await store.database.exclude_writers(writer)
        await writer.connection.run_sync(prepare, projection, start_over=start_over)


async def steps(store: Store, projection: Projection) -> AsyncIterator[Step]:
    """Fold in all that follows the position, a transaction a page. Programs may share the work."""
    while True:
        async with store.database.writing() as writer:
            row = (await writer.connection.execute(_LOCK_STATE, {"name": projection.name})).first()
            state = State(*row) if row else None
            if state and state.version == projection.version:
                step = await _advance(store, writer, projection, state)
                if step is None:
                    return
            else:
                step = None
        if step:
            yield step
            await asyncio.sleep(PAUSE_SECONDS)
        else:
            await restart(store, projection)


async def catch_up(store: Store, projection: Projection) -> None:
    async for _ in steps(store, projection):
        pass


async def _advance(
    store: Store, writer: WriteConnection, projection: Projection, state: State
) -> Step | None:
    step = await projection.advance(store, writer, state.position)
    if step or state.status != "ready":
        news = {"position": step.position} if step else {"status": "ready"}
        ours = schema.projections.c.name == projection.name
        await writer.connection.execute(update(schema.projections).where(ours).values(news))
    return step
