"""Backups: one moment of a database, in a SQLite file with the schema that the database has."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Final
from warnings import catch_warnings

from sqlalchemy import Connection, MetaData, NullPool, Text, create_engine, inspect, select
from sqlalchemy.exc import SAWarning

from highcard.errors import BadInput
from highcard.store import schema
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.database import Database
from highcard.store.drafts import new_file
from highcard.store.opening import open_as_it_is
from highcard.store.upgrading import create_schema

_ROWS_AT_ONCE: Final = 5000


async def back_up(
    db: str | Path | None, path: Path, on_rows: Callable[[int], None] = lambda rows: None
) -> int:
    """Write a new file, and return how many games it holds."""
    if Path(f"{path}-wal").exists():
        raise BadInput(f"{path}-wal is left from another database, and would corrupt the backup")
    async with open_as_it_is(db) as (database, contents):
        assert contents.revision
        with new_file(path, "a backup") as draft:
            if isinstance(database, SqliteDatabase):
                await database.copy_into(draft)
            else:
                await _convert(database, contents.revision, draft, on_rows)
            with database.failures_explained(), closing(sqlite3.connect(draft)) as backup:
                return _finish(backup, contents.tables)


def _finish(backup: sqlite3.Connection, tables: frozenset[str]) -> int:
    # With no log beside it, the file can be read wherever it is put.
    backup.execute("PRAGMA journal_mode = DELETE")
    if "ledger" in tables:
        with backup:
            backup.execute("UPDATE ledger SET is_backup = true")
    ids = "SELECT game FROM seals UNION SELECT game FROM secrets"
    if "stream_kinds" in tables:
        ids += " EXCEPT SELECT game FROM stream_kinds"
    return int(backup.execute(f"SELECT count(*) FROM ({ids})").fetchone()[0])


async def _convert(
    source: Database, revision: str, draft: Path, on_rows: Callable[[int], None]
) -> None:
    """Copy the rows as they are, so that the release which wrote them can open the file."""

    def copy(original: Connection) -> None:
        with create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(draft), poolclass=NullPool
        ).begin() as backup:
            create_schema(backup, revision)
            run = backup.exec_driver_sql
            triggers = run("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").all()
            for name, _ in triggers:
                run(f"DROP TRIGGER {name}")
            _copy_tables(original, backup, on_rows)
            for _, statement in triggers:
                run(statement)
            if revision == "0002":
                # Its release makes the lists' own triggers when it next rebuilds them.
                run("UPDATE projections SET version = 0 WHERE name = 'game_list'")

    async with source.at_one_moment():
        await source.read(copy)


def _copy_tables(original: Connection, backup: Connection, on_rows: Callable[[int], None]) -> None:
    theirs, ours = MetaData(), {*inspect(backup).get_table_names(), *schema.metadata.tables}
    with catch_warnings(action="ignore", category=SAWarning):
        theirs.reflect(original, only=lambda name, _: name in ours)
    for table in theirs.tables.values():
        for column in table.c:
            column.type = Text() if isinstance(column.type, Text) else column.type.as_generic()
        table.create(backup, checkfirst=True)
        backup.execute(table.delete())
        marks = ",".join("?" * len(table.c))
        inserting = f"INSERT INTO {table.name} ({','.join(table.c.keys())}) VALUES ({marks})"
        in_order = select(table).order_by(*table.primary_key)
        for rows in original.execute(
            in_order.execution_options(yield_per=_ROWS_AT_ONCE)
        ).partitions():
            backup.exec_driver_sql(inserting, [tuple(row) for row in rows])
            on_rows(len(rows))
