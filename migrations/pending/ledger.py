"""The ledger, and the queue that every seal joins, whichever release writes it."""

import secrets

import sqlalchemy as sa
from alembic import op

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_POSITION = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_ledger()
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite_ledger()
    else:
        _guard_postgresql_ledger()
    # Canonical JSON starts with `at`, so last events sort by when their games ended.
    op.execute(
        """
        INSERT INTO ledger_queue (game) SELECT game FROM seals ORDER BY (
            SELECT substr(body, 1, 35) FROM events WHERE game = seals.game ORDER BY seq DESC LIMIT 1
        ) COLLATE {}, game
    """.format("BINARY" if op.get_bind().dialect.name == "sqlite" else '"C"')
    )


def _create_ledger() -> None:
    ledger = op.create_table(
        "ledger",
        sa.Column("origin", sa.Text, primary_key=True),
        sa.Column("is_backup", sa.Boolean, nullable=False),
        sa.Column("mirror_of", sa.Text),
        sa.Column("mirror_key", sa.Text),
        sa.Column("held_checkpoint", sa.Text),
        sa.Column("newest_checkpoint", sa.Text),
    )
    op.bulk_insert(ledger, [{"origin": f"highcard/{secrets.token_hex(10)}", "is_backup": False}])
    op.create_table(
        "ledger_entries",
        sa.Column("position", _POSITION, primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("subject", sa.BigInteger),
        sa.Column("hashes", sa.LargeBinary, nullable=False),
    )
    op.create_index("ledger_entries_by_subject", "ledger_entries", ["subject"])
    op.create_table(
        "ledger_queue",
        sa.Column("position", _POSITION, primary_key=True),
        sa.Column("game", _KEY),
        sa.Column("body", sa.Text),
    )
    op.create_table(
        "ledger_awaited",
        sa.Column("position", _POSITION, primary_key=True, autoincrement=False),
        sa.Column("withheld", sa.Boolean, nullable=False),
    )


def _guard_sqlite_ledger() -> None:
    for change in ("update", "delete"):
        op.execute(f"""
            CREATE TRIGGER ledger_entries_refuse_{change} BEFORE {change} ON ledger_entries
            BEGIN SELECT RAISE(ABORT, 'ledger_entries are append-only'); END
        """)
    op.execute("""
        CREATE TRIGGER ledger_entries_follow_on BEFORE INSERT ON ledger_entries
        WHEN NEW.position IS NOT ifnull((SELECT max(position) + 1 FROM ledger_entries), 0)
        BEGIN SELECT RAISE(ABORT, 'ledger_entries are append-only, without gaps'); END
    """)
    op.execute("""
        CREATE TRIGGER seals_join_ledger AFTER INSERT ON seals
        WHEN (SELECT mirror_of FROM ledger) IS NULL
        BEGIN INSERT INTO ledger_queue (game) VALUES (NEW.game); END
    """)


def _guard_postgresql_ledger() -> None:
    op.execute("""
        CREATE TRIGGER ledger_entries_refuse_change
        BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_entries
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
    """)
    op.execute("""
        CREATE FUNCTION join_ledger() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF (SELECT mirror_of FROM ledger) IS NULL THEN
                INSERT INTO ledger_queue (game) SELECT game FROM added;
            END IF;
            RETURN NULL;
        END $$
    """)
    op.execute("""
        CREATE TRIGGER seals_join_ledger AFTER INSERT ON seals REFERENCING NEW TABLE AS added
        FOR EACH STATEMENT EXECUTE FUNCTION join_ledger()
    """)
