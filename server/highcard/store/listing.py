"""Lists and searches. None shows an unlisted or withdrawn game, or a reserved table that waits."""

from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, TextClause, bindparam, select

from highcard.game.folding import folded_query
from highcard.game.names import is_inert
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.store.list_statements import Shape, prefer_index_order, statement_for
from highcard.store.paging import AFTER_ALL, ENDED, PREFIX, STATUSES, page_of, place_of
from highcard.store.projections.list_indexes import PERIOD_LENGTHS
from highcard.store.schema import games
from highcard.text.moments import moment

_decode_summary: Final = msgspec.json.Decoder(Summary).decode
_SUMMARY: Final = select(games.c.summary).where(games.c.game == bindparam("game"))


class GameQuery(NamedTuple):
    status: StatusFilter | None = None
    player: str | None = None
    prefix: str | None = None
    order: ListOrder = "created"
    limit: int = 50
    cursor: str | None = None
    # Dates or ISO 8601 times, compared with when a game ended. `until` is not included.
    since: str | None = None
    until: str | None = None


class GamePage(NamedTuple):
    games: list[Summary]
    cursor: str | None


class Search(NamedTuple):
    statement: TextClause
    values: dict[str, str | int]


def list_games(connection: Connection, query: GameQuery, *, is_current: bool) -> GamePage:
    search = search_for(query, connection.dialect.name, is_current=is_current)
    if not search:
        return GamePage([], None)
    prefer_index_order(connection)
    rows = connection.execute(*search).all()
    return GamePage(*page_of(rows, query.limit, _decode_summary))


def summary_of(connection: Connection, game_id: str) -> Summary | None:
    try:
        return _decode_summary(connection.scalar(_SUMMARY, {"game": game_id}) or "")
    except (ValueError, TypeError):
        return None


def search_for(query: GameQuery, dialect: str, *, is_current: bool = True) -> Search | None:
    """Return None for a query that no game can match."""
    since = "" if query.since is None else moment(query.since)
    until = AFTER_ALL if query.until is None else moment(query.until)
    # No game is created after it ends, so `until` bounds either order.
    before = min(place_of(query.cursor), (until, ""))
    prefix, is_timed = query.prefix or "", query.since is not None or query.until is not None
    statuses = STATUSES[query.status]
    if is_timed or query.order == "ended":
        statuses = tuple(status for status in statuses if status in ENDED)
    # No name or id holds such characters, and PostgreSQL would not take them all.
    if not (statuses and is_inert(query.player or "") and PREFIX.fullmatch(prefix)):
        return None
    shape = Shape(
        statuses,
        moment="ended_at" if query.order == "ended" else "created_at",
        by_player=query.player is not None,
        prefix_length=min(len(prefix), 2),
        has_since=query.since is not None,
        has_until=query.until is not None,
        is_current=is_current,
        dialect=dialect,
    )
    values: dict[str, str | int] = {
        "name": folded_query(query.player or ""),
        "prefix": prefix,
        "after_prefix": prefix + AFTER_ALL,
        "since": since,
        "until": until,
        "before_moment": before[0],
        "before_game": before[1],
        "rows": query.limit + 1,
        **{f"period{length}": since[:length] for length in PERIOD_LENGTHS},
    }
    return Search(statement_for(shape), values)
