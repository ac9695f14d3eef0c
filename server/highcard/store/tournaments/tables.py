"""The tables of tournaments. The migration adds the append-only guards."""

from typing import Final

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, Table, Text

from highcard.store.schema import KEY, metadata

events: Final = Table(
    "tournament_events",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
    Column("hash", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

seals: Final = Table(
    "tournament_seals",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("key", Text, nullable=False),
    Column("signature", Text, nullable=False),
    Column("imported", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# At seq 1 the hash of the organiser's token, and at an entry that of the entrant's.
tokens: Final = Table(
    "tournament_tokens",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("hash", Text, nullable=False),
    sqlite_with_rowid=False,
)

# The last two are derived from the events.
tournaments: Final = Table(
    "tournaments",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("status", KEY, nullable=False),
    Column("unlisted", Boolean, nullable=False),
    Column("created_at", KEY, nullable=False),
    Column("summary", Text, nullable=False),
    Index("tournaments_by_status", "status", "unlisted", "created_at", "tournament"),
)

games: Final = Table(
    "tournament_games",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("game", KEY, primary_key=True),
    Index("tournament_games_by_game", "game"),
    sqlite_with_rowid=False,
)
