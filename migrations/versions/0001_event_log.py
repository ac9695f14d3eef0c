"""The event log, its guards, its derived tables, and what servers on PostgreSQL share."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_APPEND_ONLY = ("events", "seals")


def upgrade() -> None:
    _create_log()
    _create_derived()
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite()
    else:
        _guard_postgresql()
        _create_cluster()


def _create_log() -> None:
    op.create_table(
        "events",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "seals",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("signature", sa.Text, nullable=False),
        sa.Column("imported", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "secrets",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("value", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )


def _create_derived() -> None:
    op.create_table(
        "games",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("status", _KEY, nullable=False),
        sa.Column("unlisted", sa.Boolean, nullable=False),
        sa.Column("created_at", _KEY, nullable=False),
        sa.Column("ended_at", _KEY),
        sa.Column("summary", sa.Text, nullable=False),
    )
    listed = sa.not_(sa.column("unlisted", sa.Boolean))
    for name, columns in {
        "games_by_creation": ["created_at", "game"],
        "games_by_status": ["status", "created_at", "game"],
    }.items():
        op.create_index(name, "games", columns, sqlite_where=listed, postgresql_where=listed)
    op.create_index("games_by_ending", "games", ["ended_at", "created_at", "game"])
    op.create_table(
        "players",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("folded_name", _KEY, primary_key=True),
        sa.Column("created_at", _KEY, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("players_by_name", "players", ["folded_name", "created_at", "game"])


def _guard_sqlite() -> None:
    for table in _APPEND_ONLY:
        for change in ("update", "delete"):
            op.execute(f"""
                CREATE TRIGGER {table}_refuse_{change} BEFORE {change} ON {table}
                BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END
            """)
    # INSERT OR REPLACE deletes without firing delete triggers, so inserts are guarded too.
    op.execute("""
        CREATE TRIGGER events_follow_on BEFORE INSERT ON events
        WHEN NEW.seq IS NOT 1 + ifnull(
            (SELECT seq FROM events WHERE game = NEW.game ORDER BY seq DESC LIMIT 1), 0
        )
        BEGIN SELECT RAISE(ABORT, 'events are append-only, without gaps'); END
    """)
    op.execute("""
        CREATE TRIGGER seals_refuse_replace BEFORE INSERT ON seals
        WHEN EXISTS (SELECT 1 FROM seals WHERE game = NEW.game)
        BEGIN SELECT RAISE(ABORT, 'seals are append-only'); END
    """)


def _guard_postgresql() -> None:
    op.execute("""
        CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            RAISE restrict_violation USING MESSAGE = TG_TABLE_NAME || ' are append-only';
        END $$
    """)
    for table in _APPEND_ONLY:
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_change BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
        """)
    op.execute("""
        CREATE FUNCTION refuse_gaps() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF EXISTS (
                SELECT FROM added WHERE seq <> 1 AND (
                    SELECT true FROM events WHERE game = added.game AND seq = added.seq - 1
                ) IS NULL
            ) THEN
                RAISE restrict_violation USING MESSAGE = 'events are append-only, without gaps';
            END IF;
            RETURN NULL;
        END $$
    """)
    op.execute("""
        CREATE TRIGGER events_follow_on AFTER INSERT ON events REFERENCING NEW TABLE AS added
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_gaps()
    """)


def _create_cluster() -> None:
    # Unlogged: running servers write all of this again within a second.
    op.execute("""
        CREATE UNLOGGED TABLE servers (
            id text PRIMARY KEY, key text NOT NULL, beat timestamptz NOT NULL
        )
    """)
    op.execute("""
        CREATE UNLOGGED TABLE presence (
            game text COLLATE "C",
            server text REFERENCES servers ON DELETE CASCADE,
            note text NOT NULL,
            PRIMARY KEY (game, server)
        )
    """)
