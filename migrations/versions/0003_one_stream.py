"""Tournaments join games in one log, and the lists make way for ones that know rulesets."""

import sqlalchemy as sa
from alembic import op

from highcard.game.lookalike import skeletons

revision = "0003"
down_revision = "0002"

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _drop_lists()
    _move_tournaments()
    op.create_table("exposed_games", sa.Column("game", _KEY, primary_key=True))
    op.create_table(
        "masks",
        sa.Column("kind", _KEY, primary_key=True),
        sa.Column("subject", _KEY, primary_key=True),
    )
    _file_names_under_more_look_alikes()
    _await_what_a_mirror_passed_over()


def _await_what_a_mirror_passed_over() -> None:
    """Release 0.2.0 took the entries of records in later formats for those of unlisted ones."""
    op.execute("""
        INSERT INTO ledger_awaited (position, withheld)
        SELECT position, FALSE FROM ledger_entries AS sealing
        WHERE EXISTS (SELECT 1 FROM ledger WHERE mirror_of IS NOT NULL)
        AND body LIKE '%"id":"%' AND (
            SELECT body FROM ledger_entries WHERE subject = sealing.subject
            ORDER BY position DESC LIMIT 1
        ) NOT LIKE '%record_withdrawn%'
    """)


def _file_names_under_more_look_alikes() -> None:
    connection = op.get_bind()
    for table in ("claimed_skeletons", "blocked_skeletons"):
        names = connection.scalars(sa.text(f"SELECT DISTINCT name FROM {table}")).all()
        filing = sa.text(f"INSERT INTO {table} VALUES (:key, :name) ON CONFLICT DO NOTHING")
        if rows := [{"key": key, "name": name} for name in names for key in skeletons(name)]:
            connection.execute(filing, rows)


def _drop_lists() -> None:
    """They follow from the events, so the program that upgrades makes them again."""
    for table in ("games", "players", "player_games", "tournaments", "tournament_games"):
        op.execute(f"DROP TABLE IF EXISTS {table}")
    for table in ("results", "ratings"):
        op.drop_table(table)
    if op.get_bind().dialect.name == "postgresql":
        op.execute("DROP FUNCTION IF EXISTS players_enter_searches, games_leave_searches")
    op.execute("DELETE FROM projections WHERE name IN ('game_list', 'tournament_list')")


def _move_tournaments() -> None:
    op.create_table(
        "stream_kinds",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("kind", _KEY, nullable=False),
        sqlite_with_rowid=False,
    )
    op.execute("""
        INSERT INTO stream_kinds SELECT tournament, 'tournament' FROM (
            SELECT tournament FROM tournament_events UNION SELECT tournament FROM tournament_seals
        ) AS stored
    """)
    # The guard against gaps would let one damaged tournament hold up the whole upgrade.
    guard = _drop_guard_against_gaps()
    op.execute("INSERT INTO events SELECT * FROM tournament_events")
    for statement in guard:
        op.execute(statement)
    op.execute("INSERT INTO secrets SELECT * FROM tournament_tokens")
    op.execute("INSERT INTO seals SELECT * FROM tournament_seals")
    # A trigger has queued them for the ledger, which has their entries already.
    op.execute("DELETE FROM ledger_queue WHERE game IN (SELECT game FROM stream_kinds)")
    for table in ("tournament_events", "tournament_seals", "tournament_tokens"):
        op.drop_table(table)


def _drop_guard_against_gaps() -> list[str]:
    """Return the statements that put it back."""
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        saved = "SELECT sql FROM sqlite_master WHERE name = 'events_follow_on'"
        drop = "DROP TRIGGER IF EXISTS events_follow_on"
    else:
        saved = """
            SELECT pg_get_triggerdef(oid) FROM pg_trigger
            WHERE tgname = 'events_follow_on' AND tgrelid = 'events'::regclass
        """
        drop = "DROP TRIGGER IF EXISTS events_follow_on ON events"
    statements = list(connection.scalars(sa.text(saved)))
    op.execute(drop)
    return statements
