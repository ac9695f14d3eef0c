"""Reading whole games, so that a damaged row harms no game but its own."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any, Final, NamedTuple, cast

from sqlalchemy import ColumnElement, Connection, Select, Table, and_, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.record.chain import Row
from highcard.record.log import RawLog
from highcard.record.signing import Seal
from highcard.store import schema
from highcard.store.database import Database, TailRow
from highcard.store.derived import Derived, GameRow, PlayerRow
from highcard.store.stored import StoredGame

_GAMES_A_PAGE: Final = 64
# It hops from game to game, where DISTINCT would walk through every event.
_SPAN_END: Final = text(f"""
    WITH RECURSIVE hops (game, count) AS (
        SELECT min(game), 1 FROM events WHERE game > :after
        UNION ALL
        SELECT (SELECT min(game) FROM events WHERE game > hops.game), count + 1 FROM hops
        WHERE count < {_GAMES_A_PAGE}
    )
    SELECT game FROM hops WHERE count = {_GAMES_A_PAGE}
""")

# Given a table's `game` column, says which of its rows are wanted.
Selection = Callable[[ColumnElement[str]], ColumnElement[bool]]


class Span(NamedTuple):
    """A page of games, by a range of ids, so that rows whose events have all gone are in it too."""

    after: str
    # None for the last page.
    last: str | None

    def holds(self, game: ColumnElement[str]) -> ColumnElement[bool]:
        return and_(game > self.after, game <= self.last) if self.last else game > self.after


async def next_span(connection: AsyncConnection, after: str) -> Span:
    return Span(after, await connection.scalar(_SPAN_END, {"after": after}))


async def read_games(
    database: Database, connection: AsyncConnection, wanted: Selection, *, derived: bool = True
) -> list[StoredGame]:
    async def rows_of(table: Table) -> dict[str, list[Any]]:
        by_game = defaultdict(list)
        for row in await connection.execute(select(table).where(wanted(table.c.game))):
            by_game[row[0]].append(row)
        return by_game

    logs = await _read_events(database, connection, wanted)
    seals, secrets = await rows_of(schema.seals), await rows_of(schema.secrets)
    games = await rows_of(schema.games) if derived else {}
    players = await rows_of(schema.players) if derived else {}
    found = []
    for game_id in sorted({*logs, *seals, *games, *players}, key=str):
        raw = RawLog(game_id, logs.get(game_id, ()))
        for _, key, signature, imported in seals.get(game_id, ()):
            raw = RawLog(game_id, raw.rows, Seal(str(key), str(signature)), imported)
        listing = Derived(
            GameRow(*games[game_id][0]) if game_id in games else None,
            frozenset(PlayerRow(*row) for row in players.get(game_id, ())),
        )
        kept = {seq: value for _, seq, value in secrets.get(game_id, ())}
        found.append(StoredGame(raw, listing if derived else None, kept))
    return found


def games_from_tails(rows: Iterable[TailRow]) -> dict[str, StoredGame]:
    games = {}
    for game_id, group in groupby(rows, itemgetter(0)):
        tail = list(group)
        key, signature, imported = tail[0][5:]
        seal = Seal(str(key), str(signature)) if key else None
        raw = RawLog(game_id, [row[1:4] for row in tail], seal, bool(imported))
        games[game_id] = StoredGame(raw, None, {row[1]: row[4] for row in tail if row[4]})
    return games


def _plain_rows(connection: Connection, query: Select[int, bytes, bytes]) -> list[Row]:
    """Take the driver's own rows: wrapping each one costs a quarter of a scan."""
    with connection.execute(query) as result:
        return cast(list[Row], result.cursor.fetchall())


async def _read_events(
    database: Database, connection: AsyncConnection, wanted: Selection
) -> dict[str, list[Row]]:
    events = schema.events.c
    # Counting first spares a copy of the game's id in every row.
    sizes = select(events.game, func.count()).group_by(events.game).order_by(events.game)
    columns = select(events.seq, database.as_bytes(events.body), database.as_bytes(events.hash))
    everything = columns.where(wanted(events.game)).order_by(events.game, events.seq)
    rows = await connection.run_sync(_plain_rows, everything)
    logs, start = {}, 0
    for game_id, size in await connection.execute(sizes.where(wanted(events.game))):
        logs[game_id] = rows[start : start + size]
        start += size
    return logs
