"""The tables as the latest migration leaves them. The migrations add the append-only guards."""

from typing import Final

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text, not_

REVISION: Final = "0001"

# Byte order on every database, so that a range of ids or times means the same everywhere.
_KEY: Final = Text().with_variant(Text(collation="C"), "postgresql")

metadata: Final = MetaData()

events: Final = Table(
    "events",
    metadata,
    Column("game", _KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
    Column("hash", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

seals: Final = Table(
    "seals",
    metadata,
    Column("game", _KEY, primary_key=True),
    Column("key", Text, nullable=False),
    Column("signature", Text, nullable=False),
    Column("imported", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# What an event must not hold: at seq 1 the shuffle secret, at a join the hash of its token.
secrets: Final = Table(
    "secrets",
    metadata,
    Column("game", _KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("value", Text, nullable=False),
    sqlite_with_rowid=False,
)

games: Final = Table(
    "games",
    metadata,
    Column("game", _KEY, primary_key=True),
    Column("status", _KEY, nullable=False),
    Column("unlisted", Boolean, nullable=False),
    Column("created_at", _KEY, nullable=False),
    Column("ended_at", _KEY),
    Column("summary", Text, nullable=False),
)

players: Final = Table(
    "players",
    metadata,
    Column("game", _KEY, primary_key=True),
    Column("folded_name", _KEY, primary_key=True),
    Column("created_at", _KEY, nullable=False),
    Index("players_by_name", "folded_name", "created_at", "game"),
    sqlite_with_rowid=False,
)

DERIVED: Final = (games, players)
IS_LISTED: Final = not_(games.c.unlisted)

for _name, _columns in {
    "games_by_creation": (games.c.created_at, games.c.game),
    "games_by_status": (games.c.status, games.c.created_at, games.c.game),
}.items():
    Index(_name, *_columns, sqlite_where=IS_LISTED, postgresql_where=IS_LISTED)
Index("games_by_ending", games.c.ended_at, games.c.created_at, games.c.game)
