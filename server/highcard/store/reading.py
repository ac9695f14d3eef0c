"""Reading whole streams, so that a damaged row harms no stream but its own."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, Final, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, and_, bindparam, select, text, union

from highcard.store import schema
from highcard.store.database import Database, unless_malformed
from highcard.store.stored import KINDS, KindName, StoredStream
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
_KINDS: Final = select(schema.stream_kinds).where(
    schema.stream_kinds.c.game.in_(bindparam("ids", expanding=True)),
    schema.stream_kinds.c.kind.in_(KINDS),
)


class Span(NamedTuple):
    """A page of streams, as a range of ids, so that it holds rows whose events have gone too."""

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
        # Every stream has a seal or a secret.
        beside = (schema.seals.c.game, schema.secrets.c.game)
        later = union(*(select(game).where(game > after) for game in beside))
        ids = list(connection.scalars(later.order_by("game").limit(_GAMES_A_PAGE)))
    return Span(after, ids[-1] if len(ids) == _GAMES_A_PAGE else None, ids)


def read_kinds(connection: Connection, ids: Collection[str]) -> dict[str, KindName]:
    """Return the kind of each id. One that is not stored counts as a game's."""
    kinds: dict[str, KindName] = dict.fromkeys(ids, "game")
    kinds.update(connection.execute(_KINDS, {"ids": list(ids)}).all())
    return kinds


def read_withdrawals(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    return dict(connection.execute(_WITHDRAWN, {"ids": list(ids)}).all())


def hidden_ids(connection: Connection) -> list[str]:
    marks = schema.withdrawals.c
    return list(connection.scalars(select(marks.id).where(marks.reason == "hidden")))


def read_span(
    connection: Connection, database: Database, span: Span, kind: KindName | None, *, derived: bool
) -> Iterator[StoredStream]:
    lists: dict[str, dict[str, list[tuple[Any, ...]]]] = defaultdict(lambda: defaultdict(list))
    for table in schema.LISTS if derived else ():
        for row in connection.execute(select(table).where(span.holds(table.c[0]))).all():
            lists[row[0]][table.name].append(tuple(row))
    sealed = connection.execute(select(schema.seals).where(span.holds(schema.seals.c.game)))
    seals = {row[0]: (Seal(str(row[1]), str(row[2])), row[3]) for row in sealed}
    kinds = read_kinds(connection, {*span.ids, *seals, *lists})
    withdrawn = read_withdrawals(connection, span.ids)
    wanted = {one for one, its_kind in kinds.items() if kind in (None, its_kind)}

    def completed(stream: StoredStream) -> StoredStream:
        wanted.discard(one := stream.raw.id)
        rows = dict(lists.get(one, {})) if derived else None
        return replace(stream, derived=rows, withdrawn=withdrawn.get(one), kind=kinds[one])

    starts = {one: 0 for one in span.ids if one in wanted}
    yield from map(completed, database.logs(connection, starts))
    for without_events in sorted(wanted & {*seals, *lists}, key=str):
        yield completed(StoredStream(RawLog(without_events, (), *seals.get(without_events, ()))))
