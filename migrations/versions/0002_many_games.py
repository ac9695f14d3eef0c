"""What lies beside the games' logs. A server of release 0.1.0 may go on writing meanwhile."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_POSITION = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TOURNAMENT_LOGS = ("tournament_events", "tournament_seals")
_IS_PRUNED = "EXISTS (SELECT 1 FROM withdrawals WHERE id = {}.game AND reason = 'pruned')"


def upgrade() -> None:
    _create_projections()
    _create_withdrawals()
    _create_reservations()
    _create_ledger()
    _create_names()
    _create_ratings()
    _create_tournament_logs()
    _create_tournament_lists()
    if op.get_bind().dialect.name == "sqlite":
        _allow_pruning_on_sqlite()
        _guard_sqlite_ledger()
        _guard_sqlite_tournaments()
        _queue_existing_games(collation="BINARY")
    else:
        _allow_pruning_on_postgresql()
        _guard_postgresql_ledger()
        _guard_postgresql_tournaments()
        _queue_existing_games(collation='"C"')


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


def _create_reservations() -> None:
    op.create_table(
        "reservations",
        sa.Column("game", _KEY, primary_key=True),
        sa.Column("scope", _KEY, nullable=False),
        sa.Column("holders", sa.Text, nullable=False),
        sa.Column("tournament", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("reservations_by_scope", "reservations", ["scope"])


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


def _create_names() -> None:
    op.create_table(
        "claims",
        sa.Column("name", _KEY, primary_key=True),
        sa.Column("key", _KEY, nullable=False),
        sa.Column("signature", sa.Text, nullable=False),
        sa.Column("folded_name", _KEY, nullable=False),
    )
    op.create_index("claims_by_key", "claims", ["key"], unique=True)
    op.create_index("claims_by_name", "claims", ["folded_name"])
    op.create_table(
        "claimed_skeletons",
        sa.Column("skeleton", _KEY, primary_key=True),
        sa.Column("name", _KEY, nullable=False),
    )
    op.create_table(
        "blocked_skeletons",
        sa.Column("skeleton", _KEY, primary_key=True),
        sa.Column("name", _KEY, primary_key=True),
    )


def _create_ratings() -> None:
    op.create_table(
        "holdings",
        sa.Column("name_hash", _KEY, primary_key=True),
        sa.Column("since", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("until", sa.BigInteger),
        sa.Column("key", _KEY, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", _KEY, nullable=False),
        sa.Column("key", _KEY, nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("rated", sa.Boolean, nullable=False),
        sa.Column("standing", sa.Text),
    )
    op.create_index("results_by_player", "results", ["name", "key", "position"])
    due = sa.column("rated", sa.Boolean) & sa.column("standing").is_(None)
    op.create_index(
        "results_to_rate", "results", ["position"], sqlite_where=due, postgresql_where=due
    )
    op.create_table(
        "ratings",
        sa.Column("name", _KEY, primary_key=True),
        sa.Column("key", _KEY, primary_key=True),
        sa.Column("name_hash", _KEY, nullable=False),
        sa.Column("folded_name", _KEY, nullable=False),
        sa.Column("provisional", sa.Boolean, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("standing", sa.Text, nullable=False),
    )
    op.create_index("ratings_by_name", "ratings", ["folded_name"])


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


def _allow_pruning_on_sqlite() -> None:
    for table in ("events", "seals"):
        op.execute(f"DROP TRIGGER IF EXISTS {table}_refuse_delete")
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_delete BEFORE DELETE ON {table}
            WHEN NOT {_IS_PRUNED.format("OLD")}
            BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END
        """)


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


def _guard_sqlite_tournaments() -> None:
    for table in _TOURNAMENT_LOGS:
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


def _guard_postgresql_tournaments() -> None:
    for table in _TOURNAMENT_LOGS:
        op.execute(f"""
            CREATE TRIGGER {table}_refuse_change BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
        """)


def _queue_existing_games(collation: str) -> None:
    # Canonical JSON starts with `at`, so last events sort by when their games ended.
    op.execute(f"""
        INSERT INTO ledger_queue (game) SELECT game FROM seals ORDER BY (
            SELECT substr(body, 1, 35) FROM events WHERE game = seals.game ORDER BY seq DESC LIMIT 1
        ) COLLATE {collation}, game
    """)
