"""From what `--db` says to a database. No message quotes it, since it may hold a password."""

import re
from pathlib import Path
from typing import Final

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from highcard.errors import BadInput
from highcard.store.backends.sqlite import SqliteDatabase
from highcard.store.database import Database
from highcard.system.home import data_folder

_SCHEME: Final = re.compile(r"([a-z0-9]+)(?:\+\w+)?://")
# libpq's `host=… password=…`, its cousins with semicolons, and a URL that has lost its scheme.
_CONNECTION_STRING: Final = re.compile(
    r"(^|[\s;])(host|hostaddr|server|dbname|database|user|password|pwd|service)\s*="
    r"|^[^/\\]+:[^/\\]+@",
    re.IGNORECASE,
)
_URL_FORM: Final = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"


def locate(db: str | Path | None) -> Database:
    if db is None:
        return SqliteDatabase(data_folder() / "games.db")
    if isinstance(db, Path):
        return _sqlite(str(db))
    if ":/" in db[2:]:
        return _at_url(db.strip())
    if _CONNECTION_STRING.search(db):
        raise BadInput(
            f"the database is given as a connection string; write it as {_URL_FORM}, "
            "or put ./ before the name of a file"
        )
    return _sqlite(db)


def _at_url(url: str) -> Database:
    scheme = _SCHEME.match(url)
    if not scheme:
        raise BadInput(f"the database URL cannot be read; write it as {_URL_FORM}")
    if scheme[1] == "sqlite":
        try:
            return _sqlite(make_url(url).database or "")
        except (ArgumentError, ValueError):
            raise BadInput("the database URL cannot be read") from None
    if scheme[1] not in ("postgresql", "postgres"):
        raise BadInput(f"Highcard stores games in SQLite or PostgreSQL, not {scheme[1]}")
    try:
        from highcard.store.backends.postgres import PostgresDatabase
        from highcard.store.backends.postgres_url import PostgresUrl
    except ModuleNotFoundError:
        raise BadInput(
            "PostgreSQL needs Highcard's `postgres` extra; in the checkout, run: "
            "pip install '.[postgres]' (or: pip install asyncpg)"
        ) from None
    return PostgresDatabase(PostgresUrl(url))


def _sqlite(path: str) -> Database:
    if path in ("", ":memory:"):
        raise BadInput("every move is written to disk, so the database must be a file")
    return SqliteDatabase(Path(path).expanduser())
