"""What lies beside the games' logs. A server of release 0.1.0 may go on writing meanwhile."""

import runpy
from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_IS_PRUNED = "EXISTS (SELECT 1 FROM withdrawals WHERE id = {}.game AND reason = 'pruned')"


def upgrade() -> None:
    _create_projections()
    _create_withdrawals()
    if op.get_bind().dialect.name == "sqlite":
        _allow_pruning_on_sqlite()
    else:
        _allow_pruning_on_postgresql()
    for pending in sorted(Path(__file__).parents[1].glob("pending/*.py")):
        runpy.run_path(str(pending))["upgrade"]()


def _create_projections() -> None:
    op.create_table(
        "projections",
        sa.Column("name", _KEY, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("position", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
    )
    # The lists stay as they are, unless they were dropped or a rebuild of them was cut short.
    if {"games", "players"} <= set(sa.inspect(op.get_bind()).get_table_names()):
        op.execute("""
            INSERT INTO projections SELECT 'game_list', 1, '~', 'ready' WHERE NOT EXISTS (
                SELECT 1 FROM (SELECT game FROM seals UNION ALL SELECT game FROM secrets) AS stored
                WHERE NOT EXISTS (SELECT 1 FROM games WHERE game = stored.game)
            )
        """)


def _create_withdrawals() -> None:
    op.create_table(
        "withdrawals",
        sa.Column("id", _KEY, primary_key=True),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("head", sa.LargeBinary),
        sa.Column("imported", sa.Boolean),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "admin_log",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
    )


def _allow_pruning_on_sqlite() -> None:
    for table in ("events", "seals"):
        op.execute(f"DROP TRIGGER IF EXISTS {table}_refuse_delete")
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_delete BEFORE DELETE ON {table}
            WHEN NOT {_IS_PRUNED.format("OLD")}
            BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END
        """)


def _allow_pruning_on_postgresql() -> None:
    op.execute(f"""
        CREATE FUNCTION refuse_unless_pruned() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF NOT {_IS_PRUNED.format("OLD")} THEN
                RAISE restrict_violation USING MESSAGE = TG_TABLE_NAME || ' are append-only';
            END IF;
            RETURN OLD;
        END $$
    """)
    for table in ("events", "seals"):
        op.execute(f"DROP TRIGGER IF EXISTS {table}_refuse_change ON {table}")
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_change BEFORE UPDATE OR TRUNCATE ON {table}
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
        """)
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_delete BEFORE DELETE ON {table}
            FOR EACH ROW EXECUTE FUNCTION refuse_unless_pruned()
        """)
