"""Tournaments' logs, their guards, and the rows that are derived from them."""

import sqlalchemy as sa
from alembic import op

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_APPEND_ONLY = ("tournament_events", "tournament_seals")


def upgrade() -> None:
    _create_tournament_logs()
    _create_tournament_lists()
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite_tournaments()
    else:
        _guard_postgresql_tournaments()


def _create_tournament_logs() -> None:
    op.create_table(
        "tournament_events",
        sa.Column("tournament", _KEY, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tournament_seals",
        sa.Column("tournament", _KEY, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("signature", sa.Text, nullable=False),
        sa.Column("imported", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tournament_tokens",
        sa.Column("tournament", _KEY, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("hash", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )


def _create_tournament_lists() -> None:
    op.create_table(
        "tournaments",
        sa.Column("tournament", _KEY, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("status", _KEY, nullable=False),
        sa.Column("unlisted", sa.Boolean, nullable=False),
        sa.Column("created_at", _KEY, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
    )
    op.create_index(
        "tournaments_by_status", "tournaments", ["status", "unlisted", "created_at", "tournament"]
    )
    op.create_table(
        "tournament_games",
        sa.Column("tournament", _KEY, primary_key=True),
        sa.Column("game", _KEY, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("tournament_games_by_game", "tournament_games", ["game"])


def _guard_sqlite_tournaments() -> None:
    for table in _APPEND_ONLY:
        for change in ("update", "delete"):
            op.execute(f"""
                CREATE TRIGGER {table}_refuse_{change} BEFORE {change} ON {table}
                BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END
            """)
    op.execute("""
        CREATE TRIGGER tournament_events_follow_on BEFORE INSERT ON tournament_events
        WHEN NEW.seq IS NOT 1 + ifnull(
            (SELECT max(seq) FROM tournament_events WHERE tournament = NEW.tournament), 0
        )
        BEGIN SELECT RAISE(ABORT, 'tournament_events are append-only, without gaps'); END
    """)
    op.execute("""
        CREATE TRIGGER tournament_seals_refuse_replace BEFORE INSERT ON tournament_seals
        WHEN EXISTS (SELECT 1 FROM tournament_seals WHERE tournament = NEW.tournament)
        BEGIN SELECT RAISE(ABORT, 'tournament_seals are append-only'); END
    """)


def _guard_postgresql_tournaments() -> None:
    for table in _APPEND_ONLY:
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_change BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
        """)
