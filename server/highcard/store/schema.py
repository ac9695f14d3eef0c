"""The tables as they are today. The migrations add the append-only guards.

A column named `game` in the log's tables holds the id of a stream of any kind.
"""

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
    text,
)

REVISIONS: Final = ("0001", "0002", "0003")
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

# What an event must not hold: a game's shuffle secret at seq 1, and otherwise a token's hash.
secrets: Final = Table(
    "secrets",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("value", Text, nullable=False),
    sqlite_with_rowid=False,
)

# A stream that is not named here is a game.
stream_kinds: Final = Table(
    "stream_kinds",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("kind", KEY, nullable=False),
    sqlite_with_rowid=False,
)

# Games that were unfinished when the database went back in time, so their decks may be known.
exposed_games: Final = Table("exposed_games", metadata, Column("game", KEY, primary_key=True))

# What the operator has masked: a `name`, or the `title` of the tournament with some id.
masks: Final = Table(
    "masks",
    metadata,
    Column("kind", KEY, primary_key=True),
    Column("subject", KEY, primary_key=True),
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

_POSITION: Final = BigInteger().with_variant(Integer(), "sqlite")

# One row. Whoever adds entries locks it first.
ledger: Final = Table(
    "ledger",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("is_backup", Boolean, nullable=False),
    Column("mirror_of", Text),
    Column("mirror_key", Text),
    Column("held_checkpoint", Text),
    Column("newest_checkpoint", Text),
)

ledger_entries: Final = Table(
    "ledger_entries",
    metadata,
    Column("position", _POSITION, primary_key=True, autoincrement=False),
    Column("body", Text, nullable=False),
    Column("subject", BigInteger),
    # The leaf's hash, then those of the subtrees that end with it: so the tree only ever grows.
    Column("hashes", LargeBinary, nullable=False),
    Index("ledger_entries_by_subject", "subject"),
)

# Each row is a stream, which a trigger on `seals` has put here, or else a whole entry.
ledger_queue: Final = Table(
    "ledger_queue",
    metadata,
    Column("position", _POSITION, primary_key=True),
    Column("game", KEY),
    Column("body", Text),
)

# In a mirror: the entries whose games or tournaments are still to be fetched.
ledger_awaited: Final = Table(
    "ledger_awaited",
    metadata,
    Column("position", _POSITION, primary_key=True, autoincrement=False),
    # The server was asked for it, and did not give what the entry describes.
    Column("withheld", Boolean, nullable=False),
)

# The rest is derived from the events, and made by its projection. Each table starts with the id.

# A game's period is the year, month, day, hour and so on that holds both its start and its end.
# Few games share a period, and one that was running at some moment has a period of that moment.
PERIOD_LENGTHS: Final = (19, 18, 16, 15, 13, 10, 7, 4, 0)
PERIOD: Final = "substr(created_at, 1, CASE {} END)".format(
    " ".join(
        f"WHEN substr(created_at, 1, {length}) = substr(ended_at, 1, {length}) THEN {length}"
        for length in PERIOD_LENGTHS
    )
)


def _partial_index(name: str, columns: str, where: str = "NOT unlisted") -> Index:
    # SQLite reads the table's row too, unless the index holds the column of its own condition.
    columns += ", unlisted" * ("unlisted" in where)
    return Index(name, text(columns), sqlite_where=text(where), postgresql_where=text(where))


games: Final = Table(
    "games",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("ruleset", KEY, nullable=False),
    Column("status", KEY, nullable=False),
    Column("unlisted", Boolean, nullable=False),
    Column("created_at", KEY, nullable=False),
    Column("ended_at", KEY),
    Column("summary", Text, nullable=False),
    Index("games_by_ending", "ended_at", "created_at", "game"),
    _partial_index("games_by_status", "ruleset, status, created_at, game"),
    _partial_index("games_by_status_and_ending", "ruleset, status, ended_at, game"),
    _partial_index("games_by_period", f"({PERIOD}), ended_at", where="created_at < ended_at"),
)

player_games: Final = Table(
    "player_games",
    metadata,
    Column("game", KEY, primary_key=True),
    Column("folded_name", KEY, primary_key=True),
    Column("ruleset", KEY, nullable=False),
    Column("status", KEY, nullable=False),
    Column("unlisted", Boolean, nullable=False),
    Column("created_at", KEY, nullable=False),
    Column("ended_at", KEY),
    _partial_index(
        "player_games_by_creation", "folded_name, ruleset, status, created_at, game, ended_at"
    ),
    _partial_index("player_games_by_ending", "folded_name, ruleset, status, ended_at, game"),
    sqlite_with_rowid=False,
)

tournaments: Final = Table(
    "tournaments",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("ruleset", KEY, nullable=False),
    Column("status", KEY, nullable=False),
    Column("unlisted", Boolean, nullable=False),
    Column("created_at", KEY, nullable=False),
    Column("summary", Text, nullable=False),
    Index("tournaments_by_status", "status", "unlisted", "created_at", "tournament"),
    Index("tournaments_by_ruleset", "ruleset", "status", "unlisted", "created_at", "tournament"),
)

# The games of tournaments that have ended. Until then, `reservations` tells whose a game is.
tournament_games: Final = Table(
    "tournament_games",
    metadata,
    Column("tournament", KEY, primary_key=True),
    Column("game", KEY, primary_key=True),
    Index("tournament_games_by_game", "game"),
    sqlite_with_rowid=False,
)

LISTS: Final = (games, player_games, tournaments, tournament_games)
