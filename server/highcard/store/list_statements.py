"""The SQL of lists. Each reads about a page of rows from an index, however many games there are.

An index holds one ruleset and status in one order, so a list merges a page of each that it wants.
`column || ''` is the same value, which no planner can look up: it leaves one index to choose.
"""

from functools import cache
from typing import Final, Literal, NamedTuple

from sqlalchemy import Connection, TextClause, text

from highcard.store.schema import PERIOD, PERIOD_LENGTHS

# It hops from ruleset to ruleset, where DISTINCT would walk through every game.
RULESETS: Final = text("""
    WITH RECURSIVE hops (ruleset) AS (
        SELECT min(ruleset) FROM games WHERE NOT unlisted
        UNION ALL
        SELECT (SELECT min(ruleset) FROM games WHERE NOT unlisted AND ruleset > hops.ruleset)
        FROM hops WHERE ruleset IS NOT NULL
    )
    SELECT ruleset FROM hops WHERE ruleset IS NOT NULL
""")
# Counted only so far as to tell which of two players has the shorter list.
GAMES_OF_PLAYER: Final = text("""
    SELECT count(*) FROM (
        SELECT 1 FROM player_games WHERE NOT unlisted AND folded_name = :name LIMIT 2000
    ) AS theirs
""")
_UNRESERVED: Final = """
    (status <> 'waiting' OR (SELECT 1 FROM reservations WHERE game = listed.game LIMIT 1) IS NULL)
"""
_AGAINST: Final = """
    (SELECT 1 FROM player_games WHERE game = listed.game AND folded_name = :opponent LIMIT 1) = 1
"""


class Shape(NamedTuple):
    statuses: tuple[str, ...]
    moment: Literal["created_at", "ended_at"]
    by_player: bool
    has_opponent: bool
    # 0, 1, or 2 for any that is longer.
    prefix_length: int
    has_since: bool
    has_until: bool


def prefer_index_order(connection: Connection) -> None:
    """PostgreSQL would sort every game whenever its statistics make it expect only a few."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("""
            SELECT set_config(name, 'off', true)
            FROM unnest(ARRAY['enable_sort', 'enable_incremental_sort']) AS name
            WHERE current_setting(name, true) IS NOT NULL
        """)


@cache
def statement_for(shape: Shape) -> TextClause:
    if shape.prefix_length > 1:
        parts = [_by_prefix(shape)]
    else:
        parts = [_by_status(shape, status) for status in shape.statuses]
        if shape.has_since and shape.moment == "created_at":
            parts.append(_running_at_since(shape))
    pages = " UNION ALL ".join(f"SELECT * FROM ({_first_rows(part)}) AS part" for part in parts)
    return text(f"""
        SELECT moment, game, (SELECT summary FROM games WHERE game = page.game)
        FROM ({_first_rows(pages)}) AS page ORDER BY moment DESC, game DESC
    """)


def _first_rows(select: str) -> str:
    return f"{select} ORDER BY moment DESC, game DESC LIMIT :rows"


def _by_status(shape: Shape, status: str) -> str:
    moment = shape.moment
    terms = [
        f"ruleset = :ruleset AND status = '{status}'",
        f"{moment} >= :since",
        f"({moment}, game) < (:before_moment, :before_game)",
        *_first_letter(shape),
    ]
    if shape.has_until and moment == "created_at":
        terms.append("ended_at || '' < :until")
    if status == "waiting":
        terms.append(_UNRESERVED)
    return f"SELECT {moment} AS moment, game FROM {_source(shape)} AND {' AND '.join(terms)}"


def _by_prefix(shape: Shape) -> str:
    """Two letters leave one game in a thousand, which are few enough to sort."""
    terms = ["game >= :prefix", "game < :after_prefix", *_without_index(shape), _UNRESERVED]
    if shape.has_since or shape.has_until:
        terms += ["ended_at || '' >= :since", "ended_at || '' < :until"]
    source = _source(shape, name="folded_name || ''")
    return f"SELECT {shape.moment} || '' AS moment, game FROM {source} AND {' AND '.join(terms)}"


def _running_at_since(shape: Shape) -> str:
    """The games that were created before `since`, and ended after it."""
    periods = ", ".join(f":period{length}" for length in PERIOD_LENGTHS)
    terms = [
        f"created_at < ended_at AND {PERIOD} IN ({periods})",
        "ended_at >= :since AND ended_at || '' < :until AND created_at || '' < :since",
        *_without_index(shape),
        *_first_letter(shape),
    ]
    if shape.by_player:
        terms.append(f"(SELECT 1 FROM {_source(shape)} AND game = running.game LIMIT 1) = 1")
    return f"""
        SELECT created_at || '' AS moment, game FROM games AS running
        WHERE NOT unlisted AND {" AND ".join(terms)}
    """


def _source(shape: Shape, name: str = "folded_name") -> str:
    if not shape.by_player:
        return "games AS listed WHERE NOT unlisted"
    theirs = f"player_games AS listed WHERE NOT unlisted AND {name} = :name"
    return f"{theirs} AND {_AGAINST}" if shape.has_opponent else theirs


def _without_index(shape: Shape) -> list[str]:
    statuses = ", ".join(f"'{status}'" for status in shape.statuses)
    return [
        f"ruleset || '' = :ruleset AND status || '' IN ({statuses})",
        f"({shape.moment} || '', game) < (:before_moment, :before_game)",
    ]


def _first_letter(shape: Shape) -> list[str]:
    return ["substr(game, 1, 1) = :prefix"] if shape.prefix_length else []
