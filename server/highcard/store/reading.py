"""Reading whole games, so that a damaged row harms no game but its own."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any, Final, NamedTuple, cast

from sqlalchemy import ColumnElement, Connection, Select, Table, and_, func, select, text
from sqlalchemy.exc import DatabaseError

from highcard.record.chain import Row
from highcard.record.log import RawLog
from highcard.record.signing import Seal
from highcard.store import schema
from highcard.store.database import Database
from highcard.store.projections.game_list import Derived, GameRow, PlayerRow
from highcard.store.stored import StoredGame

_GAMES_A_PAGE: Final = 128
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


def next_span(connection: Connection, after: str) -> Span:
    with _unless_malformed():
        return Span(after, connection.scalar(_SPAN_END, {"after": after}))
    listed = schema.games.c.game
    later = select(listed).where(listed > after).order_by(listed)
    return Span(after, connection.scalar(later.offset(_GAMES_A_PAGE - 1).limit(1)))


def read_games(
    connection: Connection, database: Database, wanted: Selection, *, derived: bool = True
) -> Iterator[StoredGame]:
    def rows_of(table: Table) -> dict[str, list[Any]]:
        by_game = defaultdict(list)
        for row in connection.execute(select(table).where(wanted(table.c.game))):
            by_game[row[0]].append(row)
        return by_game

    seals, secrets = rows_of(schema.seals), rows_of(schema.secrets)
    games = rows_of(schema.games) if derived else {}
    players = rows_of(schema.players) if derived else {}

    def assemble(game_id: str, rows: Sequence[Row]) -> StoredGame:
        raw = RawLog(game_id, rows)
        for _, key, signature, imported in seals.pop(game_id, ()):
            raw = RawLog(game_id, rows, Seal(str(key), str(signature)), imported)
        listing = Derived(
            GameRow(*games.pop(game_id)[0]) if game_id in games else None,
            frozenset(PlayerRow(*row) for row in players.pop(game_id, ())),
        )
        kept = {seq: value for _, seq, value in secrets.get(game_id, ())}
        return StoredGame(raw, listing if derived else None, kept)

    yield from starmap(assemble, _read_events(connection, database, wanted))
    for without_events in sorted({*seals, *games, *players}, key=str):
        yield assemble(without_events, ())


async def read_tails(
    database: Database, driver: Any, heads: Mapping[str, int]
) -> dict[str, StoredGame]:
    ids, games = list(heads), {}
    for place, rows in groupby(await database.tails(driver, heads), itemgetter(0)):
        _, seqs, bodies, hashes, secrets, keys, signatures, imported = zip(*rows, strict=True)
        seal = Seal(str(keys[0]), str(signatures[0])) if keys[0] else None
        raw = RawLog(ids[place], [*zip(seqs, bodies, hashes, strict=True)], seal, bool(imported[0]))
        kept = {seq: secret for seq, secret in zip(seqs, secrets, strict=True) if secret}
        games[raw.game_id] = StoredGame(raw, None, kept)
    return games


def _read_events(
    connection: Connection, database: Database, wanted: Selection
) -> Iterator[tuple[str, list[Row]]]:
    events = schema.events.c
    query = select(events.seq, database.as_bytes(events.body), database.as_bytes(events.hash))
    # Counting first spares a copy of the game's id in every row, and meets any damaged page.
    counting = select(events.game, func.count()).group_by(events.game).order_by(events.game)
    sizes = None
    with _unless_malformed():
        sizes = connection.execute(counting.where(wanted(events.game))).all()
    if sizes is None:
        yield from _salvage(connection, query, wanted)
        return
    query = query.where(wanted(events.game)).order_by(events.game, events.seq)
    with connection.execute(query) as result:
        for game_id, size in sizes:
            # The driver's own rows: wrapping each one would cost a quarter of a scan.
            yield game_id, cast(list[Row], result.cursor.fetchmany(size))


def _salvage(
    connection: Connection, query: Select[int, bytes, bytes], wanted: Selection
) -> Iterator[tuple[str, list[Row]]]:
    """Read the games one by one, each as far as the damage lets it be read."""
    events, listed = schema.events.c, schema.games.c.game
    for game_id in connection.scalars(select(listed).where(wanted(listed)).order_by(listed)).all():
        rows: list[Row] = []
        with _unless_malformed():
            log = connection.execute(query.where(events.game == game_id).order_by(events.seq))
            rows.extend(row[:] for row in log)
        yield game_id, rows


@contextmanager
def _unless_malformed() -> Iterator[None]:
    """Give the block up if it meets a damaged page of a SQLite file."""
    try:
        yield
    except DatabaseError as error:
        if not getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            raise
