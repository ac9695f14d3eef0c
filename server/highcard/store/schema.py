"""The tables as the latest migration leaves them. The migrations add the append-only guards."""

from typing import Final

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    not_,
)

REVISIONS: Final = ("0001", "0002")
REVISION: Final = REVISIONS[-1]

# Byte order on every database, so that a range of ids or times means the same everywhere.
KEY: Final = Text().with_variant(Text(collation="C"), "postgresql")

metadata: Final = MetaData()

events: Final = Table(
    "events",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
    Column("hash", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

seals: Final = Table(
    "seals",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("key", Text, nullable=False),
    Column("signature", Text, nullable=False),
    Column("imported", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# What an event must not hold: at seq 1 the shuffle secret, at a join the hash of its token.
secrets: Final = Table(
    "secrets",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("value", Text, nullable=False),
    sqlite_with_rowid=False,
)

# Games and tournaments that the operator has hidden or pruned.
withdrawals: Final = Table(
    "withdrawals",
    metadata,
    Column("id", KEY, primary_key=True),
    Column("reason", Text, nullable=False),
    # Of a pruned game: what it was, so that only the same game can come back.
    Column("head", LargeBinary),
    Column("imported", Boolean),
    sqlite_with_rowid=False,
)

projections: Final = Table(
    "projections",
    metadata,
    Column("name", KEY, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("position", Text, nullable=False),
    Column("status", Text, nullable=False),
)

# What `highcard admin` and `db prune` did, for running servers to act on and to log.
admin_log: Final = Table(
    "admin_log",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("at", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
)

games: Final = Table(
    "games",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("status", KEY, nullable=False),
    Column("unlisted", Boolean, nullable=False),
    Column("created_at", KEY, nullable=False),
    Column("ended_at", KEY),
    Column("summary", Text, nullable=False),
)

players: Final = Table(
    "players",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("folded_name", KEY, primary_key=True),
    Column("created_at", KEY, nullable=False),
    Index("players_by_name", "folded_name", "created_at", "game"),
    sqlite_with_rowid=False,
)

# The listed games again, by player. Triggers keep it, so a server of release 0.1.0 does too.
player_games: Final = Table(
    "player_games",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("folded_name", KEY, primary_key=True),
    Column("status", KEY, nullable=False),
    Column("created_at", KEY, nullable=False),
    Column("ended_at", KEY),
    Index("player_games_by_creation", "folded_name", "status", "created_at", "game", "ended_at"),
    Index("player_games_by_ending", "folded_name", "status", "ended_at", "game"),
    sqlite_with_rowid=False,
)

IS_LISTED: Final = not_(games.c.unlisted)

for _name, _columns in {
    "games_by_creation": (games.c.created_at, games.c.game),
    "games_by_status": (games.c.status, games.c.created_at, games.c.game),
    "games_by_status_and_ending": (games.c.status, games.c.ended_at, games.c.game),
}.items():
    Index(_name, *_columns, sqlite_where=IS_LISTED, postgresql_where=IS_LISTED)
Index("games_by_ending", games.c.ended_at, games.c.created_at, games.c.game)
