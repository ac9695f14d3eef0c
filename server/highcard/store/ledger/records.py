"""The streams that entries are about. An entry follows from the events, never from a list."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Any, Final

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from highcard.ledger.batches import Packed
from highcard.ledger.entries import Sealing, game_sealed, listed_id, tournament_sealed
from highcard.ledger.tree import HASH_BYTES
from highcard.store import schema
from highcard.store.database import Database
from highcard.store.ledger import queries
from highcard.store.store import Store
from highcard.store.withdrawals import is_shown
from highcard.streams.signing import Seal
from highcard.streams.stream import is_game_id
from highcard.tournaments.events import VersionRaised

_events, _seals, _kinds = schema.events.c, schema.seals.c, schema.stream_kinds.c
_AMONG: Final = _seals.game.in_(bindparam("ids", expanding=True))
_Time = Annotated[str, msgspec.Meta(pattern=r"^[0-9-]{10}T[0-9:.]{15}Z\Z")]


class _Settings(msgspec.Struct, gc=False):
    unlisted: bool = True


class _Glimpse(msgspec.Struct, gc=False):
    """What an entry takes from a first or a last event, with what a damaged one counts as."""

    at: _Time = "1970-01-01T00:00:00.000000Z"
    unlisted: bool = True
    # A tournament says there whether it is listed.
    settings: _Settings | None = None
    format: int = 1
    version: int = 1


_decode_glimpse: Final = msgspec.json.Decoder(_Glimpse).decode


async def sealings(
    database: Database, connection: AsyncConnection, ids: Sequence[str]
) -> dict[str, Sealing]:
    """Return the entries of those of these streams that are sealed.

    A damaged stream gets one too, or it would hold up all that follow it. Unless its first event
    plainly says that it is listed, its id is left out.
    """
    entries: dict[str, Sealing] = {}
    rows = await connection.execute(_ends(database), {"ids": ids}) if ids else ()
    for one, imported, kind, first, last, head, raised in rows:
        if is_game_id(one) and len(head or b"") == HASH_BYTES:
            created, at = _glimpse(first), _glimpse(last).at
            if kind == "tournament":
                unlisted = (created.settings or created).unlisted
                version = max(created.version, _glimpse(raised).version)
                entries[one] = tournament_sealed(one, at, head, unlisted=unlisted, version=version)
            else:
                entries[one] = game_sealed(
                    one,
                    at,
                    head,
                    unlisted=created.unlisted,
                    imported=imported,
                    format=created.format,
                )
    return entries


async def due_entries(
    store: Store, connection: AsyncConnection, entries: Iterable[Sealing]
) -> dict[str, Sealing]:
    """Return the entries that the stored records of these listed entries should have."""
    return await sealings(store.database, connection, [*filter(None, map(listed_id, entries))])


async def shown_logs(store: Store, start: int, stop: int) -> dict[int, Packed]:
    """Return the logs of the listed entries in a range, apart from those that are withdrawn."""

    def read(connection: Connection) -> dict[int, Packed]:
        entries = queries.entries(connection, start, stop)
        places = {listed_id(one): at for at, one in entries if isinstance(one, Sealing)}
        rows = connection.execute(_packed(store.database), {"ids": [*filter(None, places)]})
        return {
            places[stream_id]: Packed(events, Seal(str(key), str(signature)))
            for stream_id, key, signature, events in rows
            if events
        }

    return await store.database.read(read)


def _glimpse(body: bytes | None) -> _Glimpse:
    try:
        return _decode_glimpse(body or b"")
    except (ValueError, RecursionError):
        return _Glimpse()


# A statement is a reference cycle, which a server would keep until it next collects.
@lru_cache(maxsize=2)
def _ends(database: Database) -> Select[*tuple[Any, ...]]:
    def of_event(
        column: ColumnElement[Any], order: ColumnElement[Any], *which: ColumnElement[bool]
    ) -> ColumnElement[Any]:
        of_stream = select(database.as_bytes(column)).where(_events.game == _seals.game, *which)
        return of_stream.order_by(order).limit(1).scalar_subquery()

    kind = select(_kinds.kind).where(_kinds.game == _seals.game).scalar_subquery()
    raises_version = _events.body.contains(f'"type":"{VersionRaised.__struct_config__.tag}"')
    return select(
        _seals.game,
        _seals.imported,
        kind,
        of_event(_events.body, _events.seq),
        of_event(_events.body, _events.seq.desc()),
        of_event(_events.hash, _events.seq.desc()),
        case((kind == "tournament", of_event(_events.body, _events.seq.desc(), raises_version))),
    ).where(_AMONG)


@lru_cache(maxsize=2)
def _packed(database: Database) -> Select[Any, Any, Any, Any]:
    """The database joins the lines, which spares the event loop an object for each event."""
    log = select(_events.body).where(_events.game == _seals.game).order_by(_events.seq)
    lines = func.aggregate_strings(log.correlate(schema.seals).subquery().c.body, "\n")
    packed = select(database.as_bytes(lines)).scalar_subquery()
    return select(_seals.game, _seals.key, _seals.signature, packed).where(
        _AMONG, is_shown(_seals.game)
    )
