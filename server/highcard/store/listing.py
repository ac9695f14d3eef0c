"""Lists and searches. None of them ever shows an unlisted game."""

import re
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Select, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.errors import Refusal
from highcard.protocol.summary import ListOrder, StatusFilter, Summary
from highcard.rules.names import is_inert
from highcard.store.projections.game_list import folded
from highcard.store.schema import IS_LISTED, games, players

_CURSOR: Final = re.compile(r"([0-9T:.Z-]{1,32})_([a-z2-7]{16})")
_PREFIX: Final = re.compile("[a-z2-7]*")
_decode_summary: Final = msgspec.json.Decoder(Summary).decode


class GameQuery(NamedTuple):
    status: StatusFilter | None = None
    player: str | None = None
    prefix: str | None = None
    order: ListOrder = "created"
    limit: int = 50
    cursor: str | None = None


class GamePage(NamedTuple):
    games: list[Summary]
    cursor: str | None


async def list_games(connection: AsyncConnection, query: GameQuery) -> GamePage:
    # No name or id holds such characters, and PostgreSQL would not take them all.
    if not (is_inert(query.player or "") and _PREFIX.fullmatch(query.prefix or "")):
        return GamePage([], None)
    rows = (await connection.execute(_statement(query).limit(query.limit + 1))).all()
    summaries = []
    for _, _, text in rows[: query.limit]:
        try:
            summaries.append(_decode_summary(text))
        except (ValueError, TypeError):
            # One damaged row must not take every list down. An audit reports it.
            continue
    more = len(rows) > query.limit
    return GamePage(summaries, "{}_{}".format(*rows[-2]) if more else None)


def _statement(query: GameQuery) -> Select[str, str, str]:
    by_name = query.player is not None and query.order == "created"
    # Ordering by the columns of the index that finds the rows spares a sort.
    source = players if by_name else games
    moment = games.c.ended_at if query.order == "ended" else source.c.created_at
    statement = (
        select(moment, source.c.game, games.c.summary)
        .where(IS_LISTED)
        .order_by(moment.desc(), source.c.game.desc())
    )
    if query.order == "ended":
        statement = statement.where(moment > "")
    if query.player is not None:
        named = players.c.folded_name == folded(query.player)
        statement = statement.where(players.c.game == games.c.game, named)
    if query.status == "unfinished":
        statement = statement.where(games.c.ended_at.is_(None))
    elif query.status == "ended":
        statement = statement.where(games.c.status.not_in(("waiting", "playing")))
    elif query.status:
        statement = statement.where(games.c.status == query.status)
    if query.prefix:
        statement = statement.where(games.c.game >= query.prefix, games.c.game < f"{query.prefix}~")
    if query.cursor is not None:
        place = _CURSOR.fullmatch(query.cursor)
        if not place:
            raise Refusal("bad_request", "the cursor is not one that a list gave")
        statement = statement.where(tuple_(moment, source.c.game) < place.groups())
    return statement
