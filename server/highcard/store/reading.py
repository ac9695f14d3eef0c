"""Reading whole games, so that a damaged row harms no game but its own."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, Final, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, select, text

from highcard.store import schema
from highcard.store.backends.sqlite_rows import unless_malformed
from highcard.store.database import Database
from highcard.store.projections.game_list import Derived, GameRow, PlayerRow, SearchRow
from highcard.store.stored import StoredGame
from highcard.streams.log import RawLog
from highcard.streams.signing import Seal

_GAMES_A_PAGE: Final = 128
# It hops from game to game, where DISTINCT would walk through every event.
_IDS: Final = text(f"""
    WITH RECURSIVE hops (game, count) AS (
        SELECT min(game), 1 FROM events WHERE game > :after
        UNION ALL
        SELECT (SELECT min(game) FROM events WHERE game > hops.game), count + 1 FROM hops
        WHERE count < {_GAMES_A_PAGE} AND game IS NOT NULL
    )
    SELECT game FROM hops WHERE game IS NOT NULL
""")
_WITHDRAWN: Final = select(schema.withdrawals.c.id, schema.withdrawals.c.reason).where(
    schema.withdrawals.c.id.in_(bindparam("ids", expanding=True))
)


class Span(NamedTuple):
    """A page of games, by a range of ids, so that rows whose events have all gone are in it too."""

    after: str
    # None for the last page.
    last: str | None
    # Those that have events.
    ids: list[str]

    @classmethod
    def around(cls, game_id: str) -> "Span":
        """Return the span of just one well-formed id."""
        return cls(f"{game_id[:-1]}{chr(ord(game_id[-1]) - 1)}~", game_id, [game_id])

    def holds(self, game: ColumnElement[str]) -> ColumnElement[bool]:
        return and_(game > self.after, game <= self.last) if self.last else game > self.after


def next_span(connection: Connection, after: str) -> Span:
    ids = None
    with unless_malformed():
        ids = list(connection.scalars(_IDS, {"after": after}))
    if ids is None:
        listed = schema.games.c.game
        later = select(listed).where(listed > after).order_by(listed)
        ids = list(connection.scalars(later.limit(_GAMES_A_PAGE)))
    return Span(after, ids[-1] if len(ids) == _GAMES_A_PAGE else None, ids)


def read_withdrawals(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    return dict(connection.execute(_WITHDRAWN, {"ids": list(ids)}).all())


def read_span(
    connection: Connection, database: Database, span: Span, *, derived: bool, is_current: bool
) -> Iterator[StoredGame]:
    def rows_of(table: Table, *, wanted: bool = True) -> dict[str, list[Any]]:
        by_game = defaultdict(list)
        query = select(table).where(span.holds(table.c.game))
        for row in connection.execute(query).all() if wanted else ():
            by_game[row[0]].append(row)
        return by_game

    seals = rows_of(schema.seals)
    games, players = rows_of(schema.games, wanted=derived), rows_of(schema.players, wanted=derived)
    searches = rows_of(schema.player_games, wanted=derived and is_current)
    withdrawn = read_withdrawals(connection, span.ids) if is_current else {}

    def completed(game: StoredGame) -> StoredGame:
        game_id = game.raw.id
        listing = Derived(
            GameRow(*games.pop(game_id)[0]) if game_id in games else None,
            frozenset(PlayerRow(*row) for row in players.pop(game_id, ())),
            frozenset(SearchRow(*row) for row in searches.pop(game_id, ())) if is_current else None,
        )
        seals.pop(game_id, None)
        return replace(game, derived=listing if derived else None, withdrawn=withdrawn.get(game_id))

    yield from map(completed, database.logs(connection, dict.fromkeys(span.ids, 0)))
    for game_id in sorted({*seals, *games, *players, *searches}, key=str):
        without_events = RawLog(game_id, ())
        for _, key, signature, imported in seals.get(game_id, ()):
            without_events = RawLog(game_id, (), Seal(str(key), str(signature)), imported)
        yield completed(StoredGame(without_events))
