"""Rebuilding, copying and backing up a store, all of which may be in use meanwhile."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, delete

from highcard.errors import BadInput, CorruptGame
from highcard.record.log import Log
from highcard.store import schema
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.database import Database
from highcard.store.opening import open_store
from highcard.store.projections.game_list import derive
from highcard.store.reading import Span, next_span, read_games
from highcard.store.store import Store
from highcard.store.stored import StoredGame
from highcard.system.files import sync


class Step(NamedTuple):
    """What became of one page of games."""

    seen: int
    written: int
    problems: list[str]


async def rebuild(store: Store) -> AsyncIterator[Step]:
    """Write every derived row again. A damaged game keeps the rows that it has."""
    database = store.database
    async with database.writing() as writer:
        await writer.connection.run_sync(schema.metadata.create_all, schema.DERIVED)
    after: str | None = ""
    while after is not None:
        async with database.writing() as writer:
            await database.exclude_writers(writer)
            span, page = await writer.connection.run_sync(_next_page, database, after)
            listings, damaged = [], {}
            for game in page:
                try:
                    listings.append(derive(Log.read(game.raw)))
                except CorruptGame as damage:
                    damaged[game.raw.game_id] = damage.message
            for table in schema.DERIVED:
                outdated = span.holds(table.c.game) & table.c.game.not_in(damaged)
                await writer.connection.execute(delete(table).where(outdated))
            await store.write_derived(writer, listings)
        yield Step(len(page), len(listings), list(damaged.values()))
        after = span.last
        # Long enough for a server that is waiting to write to get its turn.
        await asyncio.sleep(0.005)


def _next_page(
    connection: Connection, database: Database, after: str
) -> tuple[Span, list[StoredGame]]:
    span = next_span(connection, after)
    return span, list(read_games(connection, database, span.holds, derived=False))


async def copy(source: Store, target: Store) -> AsyncIterator[Step]:
    """Add to the target whatever it lacks, so that running this again finishes the job."""
    async for games in source.scan():
        page = list(games)
        present = await target.fetch([game.raw.game_id for game in page])
        changes, problems = [], []
        for game in page:
            game_id, rows = game.raw.game_id, game.raw.rows
            held = present[game_id].raw.rows if game_id in present else ()
            try:
                Log.read(game.raw)
            except CorruptGame as damage:
                problems.append(damage.message)
                continue
            if any(ours != theirs for ours, theirs in zip(rows, held, strict=False)):
                problems.append(f"the target holds a different game {game_id}")
            elif len(rows) > len(held):
                secrets = {seq: value for seq, value in game.secrets.items() if seq > len(held)}
                tail = replace(game.raw, rows=rows[len(held) :])
                changes.append(StoredGame(tail, game.derived, secrets))
        refused = await target.append(changes) if changes else set()
        problems += [f"the events of game {game_id} do not follow on" for game_id in refused]
        yield Step(len(page), len(changes) - len(refused), problems)


async def back_up(store: Store, path: Path) -> list[str]:
    """Write the store to a new SQLite file, which appears only once it is complete.

    Return the problem with each game that had to be left out.
    """
    problems = []
    if path.exists():
        raise BadInput(f"{path} exists, and a backup never overwrites anything")
    if not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent}")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".highcard-backup-") as folder:
        draft = Path(folder, "games.db")
        draft.touch(mode=0o600)
        if isinstance(store.database, SqliteDatabase):
            await store.database.copy_into(draft)
        else:
            async with open_store(draft, write=True) as backup:
                async for step in copy(store, backup):
                    problems += step.problems
        sync(draft)
        draft.replace(path)
    sync(path.parent)
    return problems
