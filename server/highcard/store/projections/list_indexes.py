"""What lets every list use an index. A server of release 0.1.0 keeps it up without knowing."""

from typing import Final

from sqlalchemy import Connection, inspect
from sqlalchemy.schema import CreateIndex

from highcard.store import schema


def searched(folded_name: str) -> str:
    """Release 0.1.0 folds the two Turkish i's apart, and `rules.folding` together."""
    return f"replace(replace({folded_name}, 'i\u0307', 'i'), '\u0131', 'i')"


SEARCH_ROWS: Final = f"""
    SELECT players.game, {searched("folded_name")} AS folded_name,
        status, games.created_at, ended_at
    FROM players JOIN games ON games.game = players.game WHERE NOT unlisted
"""

# A game's period is the year, month, day, hour and so on that holds both its start and its end.
# Few games share a period, and one that was running at some moment has a period of that moment.
PERIOD_LENGTHS: Final = (19, 18, 16, 15, 13, 10, 7, 4, 0)
PERIOD: Final = "substr(created_at, 1, CASE {} END)".format(
    " ".join(
        f"WHEN substr(created_at, 1, {length}) = substr(ended_at, 1, {length}) THEN {length}"
        for length in PERIOD_LENGTHS
    )
)

_TRIGGERS: Final = {
    "players_enter_searches": (
        "INSERT ON players",
        # Given NOT unlisted, PostgreSQL would walk a partial index while the table is small.
        f"""INSERT INTO player_games
        SELECT game, {searched("NEW.folded_name")}, status, created_at, ended_at FROM games
        WHERE game = NEW.game AND unlisted IS NOT TRUE ON CONFLICT DO NOTHING""",
    ),
    "games_leave_searches": ("DELETE ON games", "DELETE FROM player_games WHERE game = OLD.game"),
}


def equip(connection: Connection) -> None:
    """Make the indexes, triggers and rows by player that are missing."""
    run = connection.exec_driver_sql
    if not inspect(connection).has_table(schema.player_games.name):
        schema.player_games.create(connection)
        run(f"INSERT INTO player_games {SEARCH_ROWS} ON CONFLICT DO NOTHING")
    for index in schema.games.indexes:
        connection.execute(CreateIndex(index, if_not_exists=True))
    run(f"""
        CREATE INDEX IF NOT EXISTS games_by_period ON games (({PERIOD}), ended_at)
        WHERE created_at < ended_at
    """)
    for name, (change, statement) in _TRIGGERS.items():
        trigger = f"{name} AFTER {change} FOR EACH ROW"
        if connection.dialect.name == "sqlite":
            run(f"CREATE TRIGGER IF NOT EXISTS {trigger} BEGIN {statement}; END")
        elif not run(f"SELECT 1 FROM pg_trigger WHERE tgfoid = to_regproc('{name}')").all():
            run(f"""
                CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN {statement}; RETURN NULL; END $$
            """)
            run(f"CREATE TRIGGER {trigger} EXECUTE FUNCTION {name}()")
