"""New databases as copies of one that has been migrated, which is ten times as quick."""

import asyncio
import secrets
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from highcard.store.opening import open_store


def migrate(db):
    async def create():
        async with open_store(db, write=True):
            pass

    # A test may ask for PostgreSQL while its own event loop runs.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, create()).result()
    return db


def own_origin():
    """Return the SQL that gives a copy a ledger of its own."""
    return f"UPDATE ledger SET origin = 'highcard/{secrets.token_hex(10)}'"


def copy_if_missing(template, path):
    if not path.exists() and path.parent.is_dir():
        shutil.copy(template, path)
        with closing(sqlite3.connect(path)) as copy:
            copy.executescript(f"PRAGMA synchronous = OFF; {own_origin()}")
