"""Lists and searches. None shows an unlisted or withdrawn game, or a reserved table that waits."""

from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, TextClause, bindparam, select

from highcard.game.folding import folded_query
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.store.list_statements import (
    GAMES_OF_PLAYER,
    RULESETS,
    Shape,
    prefer_index_order,
    statement_for,
)
from highcard.store.paging import AFTER_ALL, ANY, ENDED, PREFIX, STATUSES, page_of, place_of
from highcard.store.schema import PERIOD_LENGTHS, games
from highcard.text.moments import moment
from highcard.text.wording import is_inert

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
    # A ruleset's name, or "any".
    ruleset: str = "highcard"
    # A second player, who must have sat at the same table.
    opponent: str | None = None


class GamePage(NamedTuple):
    games: list[Summary]
    cursor: str | None


class Search(NamedTuple):
    statement: TextClause
    values: dict[str, str | int]


def list_games(connection: Connection, query: GameQuery) -> GamePage:
    if not (search := search_for(query)):
        return GamePage([], None)
    prefer_index_order(connection)
    statement, values = search
    if query.player is not None and query.opponent is not None:
        values["name"], values["opponent"] = sorted(
            (values["name"], values["opponent"]),
            key=lambda name: int(connection.scalar(GAMES_OF_PLAYER, {"name": name})),
        )
    rulesets = connection.scalars(RULESETS).all() if query.ruleset == ANY else [query.ruleset]
    rows = [
        row for one in rulesets for row in connection.execute(statement, values | {"ruleset": one})
    ]
    return GamePage(*page_of(rows, query.limit, _decode_summary))


def summary_of(connection: Connection, game_id: str) -> Summary | None:
    try:
        return _decode_summary(connection.scalar(_SUMMARY, {"game": game_id}) or "")
    except (ValueError, TypeError):
        return None


def search_for(query: GameQuery) -> Search | None:
    """Return None for a query that no game can match."""
    since = "" if query.since is None else moment(query.since)
    until = AFTER_ALL if query.until is None else moment(query.until)
    # No game is created after it ends, so `until` bounds either order.
    before = min(place_of(query.cursor), (until, ""))
    prefix, is_timed = query.prefix or "", query.since is not None or query.until is not None
    statuses = STATUSES[query.status]
    if is_timed or query.order == "ended":
        statuses = tuple(status for status in statuses if status in ENDED)
    names = [name for name in (query.player, query.opponent) if name is not None]
    # No name or id holds such characters, and PostgreSQL would not take them all.
    if not (statuses and all(map(is_inert, [*names, query.ruleset])) and PREFIX.fullmatch(prefix)):
        return None
    shape = Shape(
        statuses,
        moment="ended_at" if query.order == "ended" else "created_at",
        by_player=bool(names),
        has_opponent=len(names) == 2,
        prefix_length=min(len(prefix), 2),
        has_since=query.since is not None,
        has_until=query.until is not None,
    )
    values: dict[str, str | int] = {
        **dict(zip(("name", "opponent"), map(folded_query, names), strict=False)),
        "ruleset": query.ruleset,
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
